package dev.holdup.state.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.clock.Clock;
import org.junit.jupiter.api.Test;

class RecentTotalsTest {
  private final RecentTotals lately = new RecentTotals();

  private void at(int second, double waited, long refused) {
    lately.note((100 + second) * Clock.SECONDS, waited, refused);
  }

  @Test
  void troubleFadesAfterAMinute() {
    at(0, 30, 4);
    at(40, 32, 5);
    assertThat(lately.waitSeconds()).isEqualTo(32);

    at(61, 32, 5);

    assertThat(lately.waitSeconds()).isEqualTo(2);
    assertThat(lately.refused()).isOne();
  }

  @Test
  void oneBurstIsNoQueueAndAStreakIs() {
    at(0, 0, 0);
    at(1, 50, 0);
    assertThat(lately.queueing()).isZero();
    at(2, 51, 0);
    at(3, 53, 0);
    assertThat(lately.queueing()).isEqualTo(2 * Clock.SECONDS);
    at(4, 53.2, 0);
    assertThat(lately.queueing()).isZero();
  }
}
