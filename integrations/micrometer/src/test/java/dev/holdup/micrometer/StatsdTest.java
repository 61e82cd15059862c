package dev.holdup.micrometer;

import static dev.holdup.micrometer.FakeAgent.ACQUISITIONS;
import static dev.holdup.micrometer.FakeAgent.HOLDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.statsd.StatsdMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

class StatsdTest {
  @AutoClose private final FakeAgent agent = new FakeAgent();

  private final List<String> lines = new ArrayList<>();

  @AutoClose
  private final StatsdMeterRegistry registry =
      StatsdMeterRegistry.builder(Map.of("statsd.pollingFrequency", "1h")::get)
          .lineSink(lines::add)
          .build();

  /** Runs one of the registry's polls, which it otherwise does by the real clock. */
  private List<String> poll() {
    agent.pass(Duration.ofSeconds(10));
    lines.clear();
    ReflectionSupport.invokeMethod(
        ReflectionSupport.findMethod(StatsdMeterRegistry.class, "poll").orElseThrow(), registry);
    return lines;
  }

  private static String[] counters(long count, long millis) {
    return new String[] {
      ACQUISITIONS + ':' + count + "|c|#statistic:count,lock:hot",
      HOLDS + ':' + count + "|c|#statistic:count,lock:hot",
      HOLDS + ':' + millis + "|c|#statistic:total,lock:hot"
    };
  }

  @Test
  void aPollSendsAsManyLinesForAMillionEventsAsForNone() {
    agent.bind(new CompositeMeterRegistry().add(registry));
    agent.show("hot", 1_000_000);
    assertThat(poll()).hasSize(5).contains(counters(1_000_000, 400_000));
    assertThat(poll()).hasSize(5).contains(counters(0, 0));
  }

  @Test
  void fractionsOfAMillisecondAddUp() {
    agent.bind(registry);
    agent.show("hot", 1);
    assertThat(poll()).contains(counters(1, 0));
    agent.show("hot", 2);
    assertThat(poll()).contains(counters(1, 1));
  }

  @Test
  void anotherReaderSeesTotalsAndTakesNothingFromThePoll() {
    agent.show("hot", 10);
    agent.bind(registry);
    poll();
    agent.show("hot", 30);
    agent.pass(Duration.ofSeconds(1));
    assertThat(registry.get(HOLDS).meter().measure())
        .map(Measurement::getValue)
        .containsExactly(30.0, 12.0);
    assertThat(poll()).contains(counters(20, 8));
  }

  @Test
  void seriesThatGoSendTheirLastEventsAndComeBackWithOnlyTheNewOnes() {
    agent.show("hot", 1000);
    agent.bind(registry);
    agent.hide("hot");
    assertThat(poll()).containsExactlyInAnyOrder(counters(1000, 400));
    poll();
    poll();
    assertThat(poll()).isEmpty();
    agent.show("hot", 1010);
    assertThat(poll()).contains(counters(10, 4));
  }
}
