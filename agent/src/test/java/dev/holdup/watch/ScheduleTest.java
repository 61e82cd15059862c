package dev.holdup.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.clock.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private final Schedule schedule = new Schedule(Clock.SECONDS, 0);

  @ParameterizedTest
  @ValueSource(longs = {1, 10, 100, 1000})
  void inspectionsKeepToTheirShareWhateverTheyCostAndHoweverUnsure(long millis) {
    long cost = millis * Clock.MILLIS;
    long now = 0;
    int rounds = 1000;
    for (int round = 0; round < rounds; round++) {
      now = schedule.nextInspection(false) + cost;
      schedule.inspected(now, cost, true);
    }

    assertThat((double) cost * rounds / now).isLessThan(0.04);
  }

  @Test
  void oneDearSnapshotDelaysNothingButASecondDoes() {
    schedule.tookSnapshot(10, 200 * Clock.MILLIS, false);
    assertThat(schedule.earliestSnapshot()).isEqualTo(10);

    schedule.tookSnapshot(20, 200 * Clock.MILLIS, false);
    assertThat(schedule.earliestSnapshot()).isGreaterThan(10 * Clock.SECONDS);
  }

  @Test
  void aCycleGetsItsSecondLookSoonEvenWhereLooksAreDear() {
    schedule.inspected(0, Clock.SECONDS, false);
    schedule.inspected(0, Clock.SECONDS, true);

    assertThat(schedule.nextInspection(false)).isLessThan(Clock.SECONDS);
  }
}
