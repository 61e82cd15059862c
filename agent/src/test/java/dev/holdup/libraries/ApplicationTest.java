package dev.holdup.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplicationTest {
  private static final String MAIN = "com.acme.shop.Main";
  private static final String MAIN_JAR = "file:/opt/shop.jar";

  private static boolean load(String className, String location) throws IOException {
    CodeSource source = new CodeSource(URI.create(location).toURL(), (Certificate[]) null);
    Application.note(className, new ProtectionDomain(source, null));
    return Application.contains(className);
  }

  @ParameterizedTest
  @CsvSource({
    "net.other.Own, file:/opt/classes/, true",
    "Script, file:/opt/Script.java, true",
    "org.springframework.samples.Vet, jar:file:/opt/a.jar!/BOOT-INF/classes!/, true",
    "net.other.Own, jar:file:/opt/a.war!/WEB-INF/classes/, true",
    "net.other.Own, file:/opt/shop.jar, true",
    "com.acme.billing.Invoice, file:/opt/billing.jar, true",
    "com.acmesoft.Tool, file:/opt/tool.jar, false",
    "net.other.Client, jar:file:/opt/a.jar!/BOOT-INF/lib/client.jar!/, false",
    "org.postgresql.Driver, file:/opt/shop.jar, false",
    "io.netty.Channel, file:/opt/shop.jar, false",
    "com.zaxxer.hikari.HikariDataSource, file:/opt/classes/, false",
    "com.acme.shop.Orders$$SpringCGLIB$$0, file:/opt/shop.jar, false"
  })
  void itGoesByTheLocationAndTheMainClass(String type, String location, boolean own)
      throws IOException {
    Application.define(List.of(), MAIN);
    load(MAIN, MAIN_JAR);

    assertThat(load(type, location)).isEqualTo(own);
  }

  @Test
  void theOptionReplacesAllOfThat() throws IOException {
    Application.define(List.of("net.other."), MAIN);

    assertThat(load(MAIN, "file:/opt/classes/")).isFalse();
    assertThat(load("net.other.Own", "file:/opt/other.jar")).isTrue();
  }

  @Test
  void underALauncherTheClassesOfAFolderStandInForTheMainClass() throws IOException {
    String server = "org.apache.catalina.startup.Bootstrap";
    Application.define(List.of(), server);

    assertThat(load(server, "file:/opt/bootstrap.jar")).isFalse();
    assertThat(load("com.acme.web.Servlet", "file:/opt/shop/WEB-INF/classes/")).isTrue();
    assertThat(load("com.acme.core.Orders", "file:/opt/shop/WEB-INF/lib/core.jar")).isTrue();
  }

  @Test
  void projectsThatShareAHostAreNotOneApplication() throws IOException {
    Application.define(List.of(), "io.github.alpha.Main");

    assertThat(load("io.github.alpha.core.Own", "file:/opt/core.jar")).isTrue();
    assertThat(load("io.github.beta.Client", "file:/opt/client.jar")).isFalse();
  }

  @Test
  void aJdkProxyGuardsOnlyWhatTheApplicationImplements() {
    Application.define(List.of(), MAIN);
    Application.noteInterfaces("com.acme.JpaOrders", List.of("com.acme.Orders"));
    Application.noteInterfaces("jdk.proxy2.$Proxy1", List.of("com.acme.Orders"));
    Application.noteInterfaces("jdk.proxy2.$Proxy2", List.of("com.acme.OrderRepository"));

    assertThat(Application.guardedBy(frameOf("jdk.proxy2.$Proxy1")))
        .isEqualTo("com.acme.JpaOrders");
    assertThat(Application.guardedBy(frameOf("jdk.proxy2.$Proxy2"))).isNull();
  }

  private static StackTraceElement frameOf(String type) {
    return new StackTraceElement(type, "save", null, -1);
  }
}
