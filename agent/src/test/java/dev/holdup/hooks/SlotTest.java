package dev.holdup.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Race;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlotTest {
  @AfterEach
  void withdraw() {
    Slot.withdrawAll();
  }

  @Test
  void slotsThatRaceForACellNeverHaveItTogetherOrWithdrawEachOther() throws Exception {
    int tries = 50_000;
    Object sync = new Object();
    int unused = System.identityHashCode(sync);
    // All made by this thread, and so all for one cell.
    Slot[] slots =
        Stream.generate(() -> new Slot(sync, false))
            .limit((long) Race.THREADS * tries)
            .toArray(Slot[]::new);
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();

    Race.run(
        (thread, random) -> {
          for (int i = 0; i < tries; i++) {
            Slot slot = slots[thread * tries + i];
            if (slot.publish()) {
              most.accumulateAndGet(inside.incrementAndGet(), Math::max);
              inside.decrementAndGet();
            }
            slot.withdraw();
          }
        });

    assertThat(most).hasValue(1);
    assertThat(Slot.hasRoom(sync, false)).isTrue();
  }
}
