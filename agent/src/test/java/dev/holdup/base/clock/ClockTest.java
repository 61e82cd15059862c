package dev.holdup.base.clock;

import static dev.holdup.base.clock.Clock.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.hooks.Hooks;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ClockTest {
  private final AtomicLong nanos = new AtomicLong(-5);
  private final Clock clock = new Clock(nanos::get);

  private void tickAfter(long millis) {
    nanos.addAndGet(millis * MILLIS);
    clock.advance();
  }

  @Test
  void aLateTickDoesNotMakeAShortHoldLong() {
    long stamp = Hooks.tick;
    tickAfter(900);
    nanos.addAndGet(MILLIS);
    assertThat(clock.atLeast(stamp, clock.now())).isCloseTo(MILLIS, within(2000L));
    assertThat(clock.now() - clock.began(stamp, clock.now())).isLessThan(Clock.LONGEST);
  }

  @Test
  void anAgeLeavesOutThePartOfEachStandstillThatFallsInIt() {
    tickAfter(5000);
    long since = clock.now();
    tickAfter(20);
    tickAfter(3000);
    tickAfter(20);
    assertThat(clock.age(since, clock.now())).isEqualTo(40 * MILLIS + Clock.LONGEST);
  }

  @Test
  void nothingHasLastedUntilTheNextTick() {
    long stamp = Hooks.tick;
    nanos.addAndGet(20 * MILLIS);
    assertThat(clock.atLeast(stamp, clock.now())).isZero();
  }

  @Test
  void aStampOlderThanTheRingStillHasItsAge() {
    long stamp = Hooks.tick;
    for (int i = 0; i < 5000; i++) {
      tickAfter(10);
    }
    assertThat(clock.now() - clock.began(stamp, clock.now()))
        .isCloseTo(50_000 * MILLIS, within(Clock.LONGEST));
  }
}
