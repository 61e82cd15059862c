package dev.holdup.scan.follow;

import static dev.holdup.base.clock.Clock.MILLIS;
import static dev.holdup.base.clock.Clock.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClassInitsTest {
  @Test
  void aDumpWithinTheBudgetRestsASecond() {
    assertThat(ClassInits.restAfter(20 * MILLIS, 400)).isEqualTo(SECONDS);
  }

  @Test
  void aLongDumpOfManyThreadsRestsAThousandTimesItsExcess() {
    assertThat(ClassInits.restAfter(250 * MILLIS, 5_000)).isEqualTo(200 * SECONDS);
  }

  @Test
  void aLongDumpOfFewThreadsRestsOnlyAsLongAsTheyExplain() {
    assertThat(ClassInits.restAfter(250 * MILLIS, 30)).isEqualTo(3 * SECONDS);
  }
}
