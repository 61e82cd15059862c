package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.JavaCommand;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.ListedJvm;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetsTest {
  private static final List<Jvm> JVMS =
      List.of(
          new ListedJvm(1, "/srv/shop/orders.jar"),
          new ListedJvm(2, "/srv/shop/back-orders.jar"),
          new ListedJvm(3, "com.acme.Billing"));

  @ParameterizedTest
  @CsvSource({"orders.jar, 1", "/srv/shop/orders.jar, 1", "back, 2", "billing, 3"})
  void aPartOfANameFindsItsJvm(String part, long pid) throws Failure {
    assertThat(Jvms.named(part, JVMS).pid()).isEqualTo(pid);
  }

  @ParameterizedTest
  @CsvSource({"orders, '1 (orders.jar), 2 (back-orders.jar)'", "shop, no JVM has", "'', is empty"})
  void anythingElseIsRefused(String part, String cause) {
    assertThatThrownBy(() -> Jvms.named(part, JVMS)).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "java|-Xmx1g -jar app.jar --port 1|app.jar",
        "/opt/bin/java|-cp a.jar:b.jar --add-opens x/y=z com.acme.Main -jar other.jar|com.acme.Main",
        "java|-p mods -m shop/shop.Till|shop/shop.Till",
        "java|--module=shop/shop.Till now|shop/shop.Till",
        "/opt/bin/jshell|--feedback silent|jshell"
      })
  void theMainIsFoundAmongTheWords(String program, String words, String main) {
    assertThat(JavaCommand.parse(program, JavaCommand.split(words)).main()).isEqualTo(main);
  }

  @Test
  void anArgumentFileHasCommentsAndQuotes() {
    assertThat(JavaCommand.split("# heap\r\n-Xmx1g\r\n-cp \"my lib/#a.jar\" -Da='b c' Main # end"))
        .containsExactly("-Xmx1g", "-cp", "my lib/#a.jar", "-Da=b c", "Main");
  }
}
