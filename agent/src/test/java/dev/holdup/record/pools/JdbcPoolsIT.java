package dev.holdup.record.pools;

import static dev.holdup.record.pools.LibrariesIT.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Scrape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import programs.pools.JdbcHabits;
import programs.pools.JdbcStuck;

/** Tomcat JDBC, Agroal, Druid and c3p0, beyond the figures that {@link LibrariesIT} compares. */
@Execution(CONCURRENT)
@Tag("full")
class JdbcPoolsIT {
  private static final List<String> LIBRARIES =
      List.of("tomcat-jdbc:", "agroal:", "druid:", "c3p0:");

  @ParameterizedTest
  @EnumSource
  void onlyANestedBorrowIsAFault(Versions version) throws Exception {
    try (Child jvm =
        version.launch(JdbcHabits.class).options("lock.agroal:enlisted.leak=1s").start()) {
      jvm.runTo("done");
      eventually(() -> checkAtRest(jvm.metrics()));
      assertThat(jvm.findings()).isEmpty();
      assertThat(jvm.get("/metrics"))
          .as("no name has a hash or a counter")
          .doesNotContain("Tomcat Connection Pool", "DataSource-", "identityToken")
          .doesNotContainPattern("lock=\"c3p0:[^\"]*\\d");

      jvm.runTo("nested");
      eventually(
          () ->
              assertThat(jvm.active("deadlock"))
                  .allMatch(one -> text(one, "site").contains("JdbcHabits.audit("))
                  .allMatch(one -> text(one, "confidence").equals("confirmed"))
                  .map(one -> text(one, "lock").replace("nested", ""))
                  .containsExactlyInAnyOrderElementsOf(LIBRARIES));
      assertThat(jvm.findings()).hasSameSizeAs(LIBRARIES);
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  private static void checkAtRest(Scrape now) {
    for (String library : LIBRARIES) {
      assertThat(now.of("holdup_permits_limit", library + "busy")).as(library).isEqualTo(3);
      assertThat(now.of("holdup_failures_total", library + "busy", "reason=timeout"))
          .as(library)
          .isEqualTo(1);
      checkAllBack(now, library + "busy", 13);
      checkAllBack(now, library + "down", 1);
      checkAllBack(now, library + "reclaimed", 2);
    }
    checkAllBack(now, "agroal:checked", 1);
    checkAllBack(now, "agroal:enlisted", 1);
    assertThat(now.of("holdup_hold_duration_seconds_sum", "agroal:enlisted")).isGreaterThan(2.9);
  }

  private static void checkAllBack(Scrape now, String pool, int loans) {
    assertThat(now.of("holdup_acquisitions_total", pool)).as(pool).isEqualTo(loans);
    assertThat(now.of("holdup_hold_duration_seconds_count", pool)).as(pool).isEqualTo(loans);
    assertThat(now.of("holdup_permits_used", pool)).as(pool).isZero();
    assertThat(now.of("holdup_waiters", pool)).as(pool).isZero();
    assertThat(now.of("holdup_unmatched_releases_total", pool)).as(pool).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void anAttachFindsEachPoolsOwnWaiters(Versions version) throws Exception {
    try (Child jvm = version.launch(JdbcStuck.class).withoutAgent().start()) {
      jvm.runTo("stuck");
      Cli.attach(jvm, "");
      eventually(() -> checkQueues(jvm.metrics(), 1));
      jvm.runTo("free");
      eventually(() -> checkQueues(jvm.metrics(), 0));
      assertThat(jvm.findings()).isEmpty();
    }
  }

  /** The factor is one while the pools are stuck, and zero afterwards. */
  private static void checkQueues(Scrape now, int factor) {
    for (String library : LIBRARIES) {
      String orders = library + "orders";
      String reports = library + "reports";
      assertThat(now.of("holdup_permits_used", orders)).as(orders).isEqualTo(2 * factor);
      assertThat(now.of("holdup_waiters", orders)).as(orders).isEqualTo(12 * factor);
      assertThat(now.of("holdup_permits_used", reports)).as(reports).isEqualTo(3 * factor);
      assertThat(now.of("holdup_waiters", reports)).as(reports).isEqualTo(2 * factor);
    }
  }
}
