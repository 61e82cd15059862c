package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import programs.lifecycle.Endings;

/** The recipe that fails a whole program's run. */
@Execution(CONCURRENT)
class FailOnIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "permit|60s|permit_leak|5|(?s).*STILL OUT AT EXIT.*Endings.PERMITS at [\\w.]+Endings.permit.*",
        "collected|60s|permit_leak|5|(?s).*STILL OUT AT EXIT.* at [\\w.]+Endings.permit.*",
        "connection|60s|permit_leak|5|(?s).*STILL OUT AT EXIT.*hikari:.* at [\\w.]+Endings.connection.*",
        "lock|60s|lock_leak|5|(?s).*Endings.LOCK at [\\w.]+Endings.lock.*",
        "over|100ms|permit_leak|5|(?s)(?!.*STILL OUT).*permit_leak .confirmed, inactive.*",
        "correct|60s|any|0|(?s)(?!.*STILL OUT).*No findings.*"
      })
  void theReportOf(
      String ending, String leak, String types, int status, String text, @TempDir Path folder)
      throws Exception {
    Path report = folder.resolve("locks.json");
    try (Child program =
        Launch.brief(Endings.class, ending)
            .libraryOf(HikariDataSource.class, org.h2.Driver.class, Logger.class)
            .options("port=off,leak=" + leak + ",report=" + report)
            .start()) {
      assertThat(program.finish()).isZero();
    }
    Cli run = Cli.run("report", report, "--fail-on", types);
    assertThat(run.out()).matches(text);
    assertThat(run.status()).isEqualTo(status);
  }
}
