package dev.holdup.state.threads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.hooks.Syncs;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RecentWaitsTest {
  private final RecentWaits waits = new RecentWaits();
  private final Object outer = new Object();
  private long now = 1;

  /** Works for 3 and then waits for 7, so many times. */
  private void stay(int times, Supplier<Object> lock) {
    for (int i = 0; i < times; i++) {
      waits.begin(lock.get(), now += 3);
      waits.end(now += 7);
    }
  }

  @Test
  void waitsOnOtherMonitorsAreHoldingHoweverManyTheyAre() {
    Object inner = new Object();
    long since = now;
    stay(100, () -> inner);
    stay(100, Object::new);

    assertThat(waits.held(outer, since, now)).isEqualTo(2000);
  }

  @Test
  void aWaitOnTheMonitorItselfIsRememberedForAsLongAsItIsHeld() {
    synchronized (outer) {
      long since = now;
      stay(1, () -> outer);
      stay(100, Object::new);

      assertThat(waits.held(outer, since, now)).isEqualTo(1003);
    }
  }

  @Test
  void theSameGoesForALock() {
    ReentrantLock lock = new ReentrantLock();
    Object sync = Syncs.ofLock(lock);
    lock.lock();
    try {
      long since = now;
      stay(1, () -> sync);
      stay(100, Object::new);

      assertThat(waits.held(sync, since, now)).isEqualTo(1003);
    } finally {
      lock.unlock();
    }
  }

  @Test
  void theWorkBetweenManyWaitsAddsUpAndIsNeverOverstated() {
    long first = now;
    stay(100, () -> outer);
    long second = now;
    stay(100, () -> outer);

    assertThat(waits.held(outer, first, now)).isEqualTo(600);
    assertThat(waits.held(outer, second, now)).isBetween(0L, 300L);
  }
}
