package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import programs.core.Hot;
import programs.core.Measured;

/** The numbers, against what programs know of themselves. */
@Isolated
class MeasuredIT {
  private static final String LOCK = Measured.class.getName();
  private static final String ACQUISITIONS = "holdup_acquisitions_total";
  private static final String WAITED = "holdup_wait_duration_seconds_sum";
  private static final String HELD = "holdup_hold_duration_seconds_sum";

  private static void assertSeconds(
      Child child, String truth, String metric, String lock, String... labels) throws Exception {
    eventually(
        () ->
            assertThat(child.metrics().of(metric, lock, labels))
                .as("%s of %s", metric, lock)
                .isCloseTo(Double.parseDouble(truth), withinPercentage(25)));
  }

  @Test
  void everyPrimitiveIsCountedAndTimed() throws Exception {
    try (Child child = Launch.of(Measured.class).options("export=all").start()) {
      child.runTo("permits");
      String seats = LOCK + ".SEATS";
      eventually(() -> assertThat(child.metrics().of("holdup_waiters", seats)).isEqualTo(1));
      Scrape full = child.metrics();
      assertThat(full.of(ACQUISITIONS, seats)).isEqualTo(2);
      assertThat(full.of("holdup_permits_used", seats)).isEqualTo(4);
      assertThat(full.of("holdup_permits_exhausted", seats)).isEqualTo(1);
      for (String reason : List.of("rejected", "timeout", "interrupted")) {
        assertThat(full.of("holdup_failures_total", seats, "reason=" + reason))
            .as(reason)
            .isEqualTo(1);
      }

      assertSeconds(child, child.runTo("condition"), HELD, LOCK + ".TILL");
      assertSeconds(child, child.runTo("wait"), HELD, LOCK + ".TRAY");
      assertSeconds(child, child.runTo("method"), WAITED, LOCK, "kind=monitor");

      String[] legs = child.runTo("blame").split(" ", 2);
      String blamed = "holdup_wait_blamed_seconds_total";
      assertSeconds(child, legs[0], blamed, LOCK + "$Relay.BATON", "holder=" + LOCK + ".relay");
      assertSeconds(
          child, legs[1], blamed, LOCK + "$Relay.BATON", "holder=" + LOCK + "$Relay.secondLeg");

      assertSeconds(child, child.runTo("writer"), WAITED, LOCK + ".MENU", "kind=write_lock");
      child.runTo("references");
      assertThat(child.metrics().of(ACQUISITIONS, LOCK + ".REFERENCED")).isEqualTo(6);
      assertThat(child.metrics().of("holdup_hold_duration_seconds_count", LOCK + ".TILL"))
          .isEqualTo(1);

      child.runTo("jdk");
      for (String lock :
          List.of("java.util.Hashtable", "java.util.concurrent.ArrayBlockingQueue.lock")) {
        eventually(() -> assertThat(child.metrics().of(WAITED, lock)).isGreaterThanOrEqualTo(0.1));
        assertThat(child.metrics().lines(HELD, "lock=" + lock)).isEmpty();
      }
      assertThat(child.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  @Tag("full")
  void hotLocksKeepTheirCountsAndTheirLongHolds() throws Exception {
    long start = System.nanoTime();
    try (Child child = Launch.of(Hot.class).options("export=all").start()) {
      child.runTo("done");
      // A busy machine adds long holds, but only as many as there was time for.
      double timeFor = Hot.THREADS * (System.nanoTime() - start) / 1e8;
      Scrape scrape = child.metrics();
      String type = Hot.class.getName();
      double all = (double) Hot.THREADS * Hot.ROUNDS;
      assertThat(scrape.of(ACQUISITIONS, type + ".permits")).isEqualTo(all);
      for (String lock : List.of(type + ".block", type + ".lock", type + ".permits", type)) {
        assertThat(scrape.of(ACQUISITIONS, lock)).as(lock).isCloseTo(all, withinPercentage(10));
        assertThat(longHolds(scrape, lock)).as(lock).isBetween((double) Hot.THREADS, timeFor);
      }
      assertThat(scrape.of("holdup_hold_duration_seconds_count", type + ".idler"))
          .isEqualTo(scrape.of("holdup_hold_duration_seconds_bucket", type + ".idler", "le=1.0"));
    }
  }

  private static double longHolds(Scrape scrape, String lock) {
    return scrape.of("holdup_hold_duration_seconds_count", lock)
        - scrape.of("holdup_hold_duration_seconds_bucket", lock, "le=0.1");
  }
}
