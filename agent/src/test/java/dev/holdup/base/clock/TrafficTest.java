package dev.holdup.base.clock;

import static dev.holdup.base.clock.Clock.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TrafficTest {
  private final Traffic traffic = new Traffic();
  private long total;

  private boolean busyAfter(int perSecond, int seconds) {
    boolean busy = false;
    for (int second = 0; second < seconds; second++) {
      total += perSecond;
      busy = traffic.isBusy(total, SECONDS);
    }
    return busy;
  }

  @Test
  void aThousandASecondIsNotBusy() {
    assertThat(busyAfter(1000, 60)).isFalse();
  }

  @Test
  void aBurstIsOverAtOnce() {
    assertThat(busyAfter(5000, 2)).isTrue();
    assertThat(busyAfter(10, 1)).isFalse();
  }

  @Test
  void aLongSpellOutlastsAShortLullOnly() {
    assertThat(busyAfter(5000, 10)).isTrue();
    assertThat(busyAfter(10, 3)).isTrue();
    assertThat(busyAfter(10, 3)).isFalse();
  }
}
