package dev.holdup.micrometer;

import static dev.holdup.micrometer.FakeAgent.ACQUISITIONS;
import static dev.holdup.micrometer.FakeAgent.HOLDS;
import static dev.holdup.micrometer.FakeAgent.HOLD_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A registry that publishes increases must publish each event once. */
class StepRegistryTest {
  @AutoClose private final FakeAgent agent = new FakeAgent();

  private final MeterRegistry registry =
      new SimpleMeterRegistry(Map.of("simple.mode", "step")::get, agent.clock);

  private double acquisitions;
  private double holds;
  private double held;

  /** Reads as a push registry does: when each minute begins, and later in it to publish. */
  private void minutes(int count) {
    for (int tick = 1; tick <= count * 12; tick++) {
      agent.pass(Duration.ofSeconds(5));
      if (tick % 12 == 0) {
        registry.getMeters().forEach(meter -> meter.measure().forEach(one -> one.getValue()));
      } else if (tick % 12 == 8) {
        for (FunctionCounter counter : registry.find(ACQUISITIONS).functionCounters()) {
          acquisitions += counter.count();
        }
        for (FunctionTimer timer : registry.find(HOLDS).functionTimers()) {
          holds += timer.count();
          held += timer.totalTime(TimeUnit.SECONDS);
        }
      }
    }
  }

  private void assertPublished(int events) {
    assertThat(acquisitions).isEqualTo(events);
    assertThat(holds).isEqualTo(events);
    assertThat(held).isCloseTo(events * HOLD_SECONDS, within(1e-9));
  }

  @Test
  void seriesThatComeBackPublishOnlyWhatIsNew() {
    agent.bind(registry);
    agent.show("cache", 2001);
    minutes(3);
    agent.hide("cache");
    agent.pass(Duration.ofSeconds(5));
    assertThat(registry.getMeters()).isEmpty();
    agent.show("cache", 2003);
    minutes(3);
    assertPublished(2003);
  }

  @Test
  void seriesThatBeginAgainPublishAllTheirEvents() {
    agent.bind(registry);
    for (int job = 0; job < 3; job++) {
      agent.show("batch", 100);
      minutes(3);
      agent.forget("batch");
      minutes(job);
    }
    assertPublished(300);
  }

  @Test
  void aMeterStaysUntilItsLastStepIsPublished() {
    agent.show("cache", 7);
    agent.bind(registry);
    agent.hide("cache");
    minutes(2);
    assertPublished(7);
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void aRegistryThatNeverReadsLosesTheMetersAllTheSame() {
    agent.show("cache", 7);
    agent.bind(registry);
    agent.hide("cache");
    agent.pass(Duration.ofMinutes(11));
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void aSecondBinderGoesOnFromTheFirst() {
    try (HoldupMetrics first = agent.newBinder()) {
      agent.show("cache", 10);
      first.bindTo(registry);
      agent.bind(registry);
      minutes(2);
    }
    agent.show("cache", 12);
    minutes(2);
    assertPublished(12);
  }

  @Test
  void seriesThatAFilterMergesAreAddedUp() {
    registry.config().meterFilter(MeterFilter.ignoreTags("lock"));
    agent.show("cache", 10);
    agent.show("pool", 5);
    agent.bind(registry);
    assertThat(registry.get(FakeAgent.USED).gauge().value()).isEqualTo(15);
    assertThat(registry.get(FakeAgent.OLDEST).timeGauge().value(TimeUnit.SECONDS)).isEqualTo(10);
    minutes(2);
    agent.hide("cache");
    agent.show("pool", 6);
    minutes(2);
    agent.show("cache", 11);
    minutes(2);
    assertPublished(17);
  }

  @Test
  void aCumulativeRegistryGoesOnFromItsTotals() {
    MeterRegistry cumulative = agent.bind(new SimpleMeterRegistry());
    agent.show("cache", 2001);
    agent.pass(Duration.ofSeconds(5));
    agent.hide("cache");
    agent.pass(Duration.ofSeconds(5));
    assertThat(cumulative.getMeters()).isEmpty();
    agent.show("cache", 2003);
    agent.pass(Duration.ofSeconds(5));
    assertThat(cumulative.get(ACQUISITIONS).functionCounter().count()).isEqualTo(2003);
    assertThat(cumulative.get(HOLDS).functionTimer().count()).isEqualTo(2003);
  }
}
