package dev.holdup.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CellsTest {
  @Test
  void aThreadThatLosesTheRaceForALockLeavesTheWinnersHoldOpen() throws InterruptedException {
    Hooks.tick = Math.max(1, Hooks.tick);
    Object lock = new Object();
    int unused = System.identityHashCode(lock);
    int hash = Syncs.hashBits(lock);
    Cells.open(hash, 7);
    int[] rivalsSite = new int[2];
    Thread rival =
        new Thread(
            () -> {
              Cells.open(hash, 8);
              rivalsSite[0] = Cells.site(lock, Thread.currentThread());
              Cells.close(lock);
              rivalsSite[1] = Cells.site(lock, Thread.currentThread());
            });
    rival.start();
    rival.join();

    assertThat(rivalsSite).containsExactly(8, 0);
    assertThat(Cells.isBlank(hash)).isFalse();
    assertThat(Cells.site(lock, Thread.currentThread())).isEqualTo(7);
    Cells.close(lock);
    assertThat(Cells.stamp(lock, Thread.currentThread())).isZero();
  }
}
