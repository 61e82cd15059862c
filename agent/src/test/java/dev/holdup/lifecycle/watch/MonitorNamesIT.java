package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.core.TwoRoutes;

@Tag("full")
@Isolated
class MonitorNamesIT {
  private static final String ACCOUNT = "programs.core.TwoRoutes$Account";

  @ParameterizedTest
  @ValueSource(strings = {"method", "field"})
  void aMonitorHasOneNameWhicheverRouteComesFirst(String first) throws Exception {
    try (Child child = Launch.of(TwoRoutes.class, first).options("export=all").start()) {
      child.runTo("queued");
      eventually(() -> assertThat(child.metrics().of("holdup_waiters", ACCOUNT)).isEqualTo(2));
      child.runTo("done");
      Scrape metrics = child.metrics();

      assertThat(metrics.of("holdup_acquisitions_total", ACCOUNT)).isEqualTo(4);
      // An entry that meets nobody is a wait too if it takes 50 µs, as a thread's first one may.
      double brief = metrics.of("holdup_wait_duration_seconds_bucket", ACCOUNT, "le=0.01");
      assertThat(metrics.of("holdup_wait_duration_seconds_count", ACCOUNT) - brief).isEqualTo(2);
      assertThat(metrics.of("holdup_acquisitions_total", "programs.core.TwoRoutes.PLAIN")).isOne();
      assertThat(metrics.text()).doesNotContain("TwoRoutes.ACCOUNT");
    }
  }
}
