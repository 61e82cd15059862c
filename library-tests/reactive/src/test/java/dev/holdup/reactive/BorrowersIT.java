package dev.holdup.reactive;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Stage;
import programs.reactive.Borrowers;

/** Reactive borrowers are named by the code that assembled them. */
@Execution(CONCURRENT)
class BorrowersIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String OWN = Borrowers.class.getName() + '.';

  @ParameterizedTest
  @ValueSource(strings = {"oldest", "newest"})
  void leaksAndStallsHaveTheirLines(String versions) throws Exception {
    try (Child jvm = launch(versions).start()) {
      jvm.runTo("stuck");
      eventually(
          PATIENCE,
          () -> {
            assertThat(stalls(jvm))
                .containsExactlyInAnyOrder(
                    "1 request waits for a connection from r2dbc:orders; its holder is waiting for a second connection"
                        + " of the same pool in "
                        + OWN
                        + "audit",
                    "1 request waits for a connection from r2dbc:stock; its holder is waiting for an HTTP reply in "
                        + OWN
                        + "charge");
            assertThat(jvm.active("permit_leak"))
                .map(leak -> text(leak, "lock") + ' ' + text(leak, "site"))
                .containsExactlyInAnyOrder(
                    "reactor-netty:catalogue " + OWN + "dropsItsReply",
                    "r2dbc:exports " + OWN + "neverCloses");
          });
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  private static Launch launch(String versions) throws IOException {
    try (Stream<Path> jars = Files.list(Path.of(System.getProperty("test.libs"), versions))) {
      return Launch.brief(Borrowers.class)
          .libraryOf(Stage.class)
          .classPath(jars.toArray(Path[]::new))
          .options("leak=2s");
    }
  }

  private static List<String> stalls(Child jvm) throws IOException {
    return jvm.report().getAsJsonArray("stalls").asList().stream()
        .map(stall -> text(stall.getAsJsonObject(), "message"))
        .toList();
  }

  /** Up to the file and the line, which must be there. */
  private static String text(JsonObject object, String field) {
    return object.get(field).getAsString().replaceFirst("\\(Borrowers\\.java:\\d+\\)\\.?$", "");
  }
}
