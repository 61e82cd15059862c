package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.clock.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private final Schedule schedule = new Schedule(60 * Clock.SECONDS, 0);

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
  void pollsThinOutAsTheyGetDearButMissNoLongWaitAmongTenThousandThreads() {
    long wanted = 5 * Clock.MILLIS;
    assertThat(Schedule.pollGap(wanted, 10_000, 50)).isEqualTo(wanted);
    assertThat(Schedule.pollGap(wanted, Clock.MILLIS / 2, 5000)).isEqualTo(30 * Clock.MILLIS);
    assertThat(Schedule.pollGap(wanted, 3 * Clock.MILLIS / 2, 10_000))
        .isBetween(40 * Clock.MILLIS, 45 * Clock.MILLIS);
    assertThat(Schedule.pollGap(wanted, 20 * Clock.MILLIS, 100_000)).isGreaterThan(Clock.SECONDS);
  }

  @Test
  void inspectionsThinOutAtRestAndAStirBringsThemBackAtOnce() {
    long now = 20 * Clock.SECONDS;
    schedule.inspected(now, Clock.MILLIS, false);
    assertThat(schedule.nextInspection(false)).isGreaterThan(now + 5 * Clock.SECONDS);

    schedule.stir(now + 2 * Clock.SECONDS);

    assertThat(schedule.isAtRest(now + 3 * Clock.SECONDS)).isFalse();
    assertThat(schedule.nextInspection(false)).isEqualTo(now + Clock.SECONDS);
  }

  @Test
  void atRestAShortLeakPeriodIsStillInspectedThreeTimes() {
    Schedule watchful = new Schedule(3 * Clock.SECONDS, 0);
    long now = 20 * Clock.SECONDS;
    watchful.inspected(now, Clock.MILLIS, false);

    assertThat(watchful.nextInspection(false)).isEqualTo(now + Clock.SECONDS);
  }

  @Test
  void theLastSnapshotIsEnoughOnlyAtRestAndOnlyForAWhile() {
    schedule.tookSnapshot(5 * Clock.SECONDS, Clock.MILLIS, false);
    assertThat(schedule.isLastSnapshotEnough(10 * Clock.SECONDS)).isFalse();

    schedule.tookSnapshot(20 * Clock.SECONDS, Clock.MILLIS, false);
    assertThat(schedule.isLastSnapshotEnough(30 * Clock.SECONDS)).isTrue();
    assertThat(schedule.isLastSnapshotEnough(35 * Clock.SECONDS)).isFalse();

    schedule.stir(21 * Clock.SECONDS);
    assertThat(schedule.isLastSnapshotEnough(25 * Clock.SECONDS)).isFalse();
  }

  @Test
  void anInspectionStandsInForADearGlance() {
    schedule.glanced(0, 10 * Clock.MILLIS, 5000);
    schedule.glanced(0, 10 * Clock.MILLIS, 5000);
    long rest = schedule.nextGlance();

    schedule.inspected(Clock.SECONDS, 10 * Clock.MILLIS, false);

    assertThat(rest).isGreaterThan(Clock.SECONDS);
    assertThat(schedule.nextGlance()).isEqualTo(Clock.SECONDS + rest);
  }

  @Test
  void glancesComeBackOnceTheCrowdHasGone() {
    schedule.glanced(0, 10 * Clock.MILLIS, 5000);
    schedule.glanced(0, 10 * Clock.MILLIS, 5000);

    schedule.inspected(Clock.SECONDS, Clock.MILLIS, false);

    assertThat(schedule.nextGlance()).isLessThan(schedule.nextInspection(false));
  }

  @Test
  void coldCodeDoesNotBlindASmallJvmForLong() {
    schedule.glanced(0, 15 * Clock.MILLIS, 30);
    schedule.glanced(0, 6 * Clock.MILLIS, 30);

    assertThat(schedule.nextGlance()).isLessThan(200 * Clock.MILLIS);

    schedule.tookSnapshot(0, 2 * Clock.MILLIS, false);
    assertThat(schedule.nextGlance()).isLessThan(100 * Clock.MILLIS);
  }

  @Test
  void savedRestPaysForAFewColdGlancesButNotForMany() {
    long cost = 35 * Clock.MILLIS;
    schedule.glanced(0, cost, 30);
    schedule.glanced(0, cost, 30);
    assertThat(schedule.nextGlance()).isLessThan(50 * Clock.MILLIS);

    long now = 0;
    int rounds = 1000;
    for (int round = 0; round < rounds; round++) {
      now = schedule.nextGlance() + cost;
      schedule.glanced(now, cost, 30);
    }
    assertThat((double) cost * rounds / now).isLessThan(0.041);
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

  @Test
  void troubleEndsTheLongRestOfAColdInspectionButNotThatOfACrowd() {
    schedule.inspected(0, 40 * Clock.MILLIS, false);
    schedule.inspected(0, 40 * Clock.MILLIS, false);
    assertThat(schedule.nextInspection(false)).isGreaterThan(4 * Clock.SECONDS);
    schedule.trouble();
    assertThat(schedule.nextInspection(false)).isEqualTo(Clock.SECONDS);
    schedule.inspected(0, Clock.SECONDS, false);
    schedule.inspected(0, Clock.SECONDS, false);
    schedule.trouble();
    assertThat(schedule.nextInspection(false)).isGreaterThan(50 * Clock.SECONDS);
  }
}
