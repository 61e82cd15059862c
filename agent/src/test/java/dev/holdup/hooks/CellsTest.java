package dev.holdup.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Race;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CellsTest {
  @Test
  void aThreadThatLosesTheRaceForALockLeavesTheWinnersHoldOpen() throws InterruptedException {
    Hooks.tick = Math.max(1, Hooks.tick);
    Object lock = new Object();
    int unused = System.identityHashCode(lock);
    int hash = Syncs.hashBits(lock);
    Cells.open(hash, 7);
    int[] losersSite = new int[2];
    Thread loser =
        new Thread(
            () -> {
              Cells.open(hash, 8);
              losersSite[0] = Cells.site(lock, Thread.currentThread());
              Cells.close(lock);
              losersSite[1] = Cells.site(lock, Thread.currentThread());
            });
    loser.start();
    loser.join();

    assertThat(losersSite).containsExactly(8, 0);
    assertThat(Cells.isBlank(hash)).isFalse();
    assertThat(Cells.site(lock, Thread.currentThread())).isEqualTo(7);
    Cells.close(lock);
    assertThat(Cells.stamp(lock, Thread.currentThread())).isZero();
  }

  @Test
  void noReasonToWatchIsLostInARace() throws Exception {
    int cell = 7;
    int each = 200_000;
    Cells.clear();

    Race.run(
        (thread, random) -> {
          for (int i = 0; i < each; i++) {
            int passing = random.nextInt(3);
            Cells.watch(cell, 1 + passing);
            Cells.watch(cell, -passing);
          }
        });

    Cells.watch(cell, 1 - Race.THREADS * each);
    assertThat(Cells.isWatched(cell)).isTrue();
    Cells.watch(cell, -1);
    assertThat(Cells.isWatched(cell)).isFalse();
  }

  @Test
  void threadsThatOpenHoldsOfOneLockAtOnceEachCloseTheirOwn() throws Exception {
    Cells.clear();
    Hooks.tick = Math.max(1, Hooks.tick);
    Object lock = new Object();
    int unused = System.identityHashCode(lock);
    int hash = Syncs.hashBits(lock);
    int each = 200_000;
    int[] intact = new int[Race.THREADS];

    Race.run(
        (thread, random) -> {
          for (int i = 0; i < each; i++) {
            int site = 1 + random.nextInt(1000);
            boolean free = Cells.mayOpen(hash);
            Cells.open(hash, site);
            boolean own = Cells.site(lock, Thread.currentThread()) == site;
            intact[thread] += Cells.closeBrief(hash) && free && own ? 1 : 0;
          }
        });

    assertThat(intact).containsOnly(each);
  }
}
