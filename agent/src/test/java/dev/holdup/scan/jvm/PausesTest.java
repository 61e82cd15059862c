package dev.holdup.scan.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import org.junit.jupiter.api.Test;

class PausesTest {
  private final Health health = new Health("test");
  private long time;
  private final Clock clock = new Clock(() -> time);

  /** Pauses whenever it may, and returns the share of the time that went to it. */
  private double saturate(Pauses pauses, Need need, long millisEach, long seconds) {
    long start = time;
    long before = health.read().counts().get(Health.Count.PAUSE_NANOS);
    while (time - start < seconds * Clock.SECONDS) {
      if (pauses.affords(need)) {
        pauses.during(() -> time += millisEach * Clock.MILLIS);
      }
      time += Clock.MILLIS;
    }
    return (double) (health.read().counts().get(Health.Count.PAUSE_NANOS) - before)
        / (time - start);
  }

  @Test
  void aCrowdedJvmStandsStillForUnderHalfAPercentFromTheFirstSecondsOn() {
    Pauses pauses = new Pauses(clock, health, () -> 5000);

    assertThat(saturate(pauses, Need.NAME, 5, 12)).isBetween(0.001, 0.005);
    assertThat(saturate(pauses, Need.EVIDENCE, 20, 600)).isBetween(0.002, 0.003);
  }

  @Test
  void detailsLeaveTimeForNamesAndNamesForEvidence() {
    Pauses pauses = new Pauses(clock, health, () -> 50);

    saturate(pauses, Need.DETAIL, 1, 60);
    assertThat(pauses.affords(Need.NAME)).isTrue();
    saturate(pauses, Need.NAME, 1, 60);
    assertThat(pauses.affords(Need.DETAIL)).isFalse();
    assertThat(pauses.affords(Need.EVIDENCE)).isTrue();
  }

  @Test
  void aRootHasFirstCallAndBlameGetsItsTurn() {
    Pauses pauses = new Pauses(clock, health, () -> 50);
    saturate(pauses, Need.NAME, 1, 60);
    assertThat(pauses.affords(Need.SAMPLE)).isTrue();
    assertThat(pauses.affords(Need.SAMPLE)).isFalse();

    saturate(pauses, Need.EVIDENCE, 5, 60);
    assertThat(pauses.affords(Need.ROOT)).isTrue();
    assertThat(saturate(pauses, Need.ROOT, 5, 600)).isBetween(0.002, 0.003);
  }

  @Test
  void aGarbageCollectionDuringAQuestionDoesNotUseUpTheBudget() {
    Pauses pauses = new Pauses(clock, health, () -> 50);

    pauses.during(() -> time += 5 * Clock.SECONDS);

    assertThat(pauses.affords(Need.DETAIL)).isTrue();
  }
}
