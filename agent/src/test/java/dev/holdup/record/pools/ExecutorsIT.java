package dev.holdup.record.pools;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Scrape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.pools.ThreadPools;

/** Each kind of executor beside its own figures. */
@Execution(CONCURRENT)
class ExecutorsIT {
  @Test
  void theJdksOwnHasSeriesOnceItIsFull() throws Exception {
    hasSeriesOnceItIsFull("bounded", Versions.NEWEST, "programs.pools.ThreadPools.bounded()");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "scheduled, NEWEST, programs.pools.ThreadPools.scheduled()",
    "tomcat, OLDEST, tomcat:http-nio-8080",
    "tomcat, NEWEST, tomcat:http-nio-8080",
    "jetty, OLDEST, jetty:qtp",
    "jetty, NEWEST, jetty:qtp",
    "jetty with connectors, NEWEST, jetty:qtp"
  })
  @Tag("full")
  void hasSeriesOnceItIsFull(String kind, Versions version, String name) throws Exception {
    try (Child jvm = version.launch(ThreadPools.class, kind).options("leak=200ms").start()) {
      jvm.runTo("idle");
      assertThat(jvm.metrics().text()).doesNotContain("kind=\"executor\"");

      List<Double> own = LibrariesIT.figures(jvm.runTo("full"));
      eventually(
          () -> {
            Scrape full = jvm.metrics();
            assertThat(full.of("holdup_permits_used", name, "kind=executor")).isEqualTo(own.get(0));
            assertThat(full.of("holdup_permits_limit", name)).isEqualTo(4);
            assertThat(full.of("holdup_waiters", name)).isEqualTo(own.get(1)).isEqualTo(6);
            assertThat(full.of("holdup_failures_total", name, "reason=rejected"))
                .isEqualTo(own.get(2));
            assertThat(full.of("holdup_wait_oldest_seconds", name)).isGreaterThan(0.5);
            assertThat(
                    full.of(
                        "holdup_wait_blamed_seconds_total",
                        name,
                        "holder=programs.pools.ThreadPools.fetchRates"))
                .isGreaterThan(2);
            assertThat(jvm.report().get("stalls").toString()).contains("its 4 threads");
          });

      jvm.runTo("drained");
      eventually(
          () -> {
            Scrape drained = jvm.metrics();
            assertThat(drained.of("holdup_waiters", name)).isZero();
            assertThat(drained.of("holdup_permits_used", name)).isZero();
            assertThat(drained.of("holdup_acquisitions_total", name))
                .isEqualTo(kind.endsWith("connectors") ? 33 : 30);
            assertThat(drained.of("holdup_wait_duration_seconds_count", name)).isEqualTo(6);
          });
      assertThat(jvm.findings()).isEmpty();
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }
}
