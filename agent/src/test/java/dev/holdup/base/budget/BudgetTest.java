package dev.holdup.base.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
  private static final long MB = 1 << 20;

  @ParameterizedTest
  @ValueSource(longs = {0, 8, 32, 64, 256, 1024, 8192, 1 << 20})
  void allStoresAndTheAgentItselfFitInSixMegabytesAndATenthOfTheHeap(long megabytes) {
    long heap = megabytes * MB;
    long own =
        Arrays.stream(Budget.values()).mapToLong(one -> (long) one.own(heap) * one.bytesEach).sum();
    long itself = 7 * MB / 2 + heap / 200;
    long spare = Budget.spareBytes(heap);

    assertThat(itself + own + spare).isLessThanOrEqualTo(6 * MB + heap / 10);
    assertThat(Budget.values())
        .allSatisfy(
            store -> {
              assertThat(store.entries(heap)).isGreaterThanOrEqualTo(4);
              assertThat((long) (store.entries(heap) - store.own(heap)) * store.bytesEach)
                  .isBetween(0L, spare);
            });
  }

  @Test
  void anOrdinaryServiceFitsIn256MegabytesWithHalfOfTheSpareLeft() {
    long heap = 256 * MB;
    long borrowed =
        borrows(Budget.SITES, 5000, heap)
            + borrows(Budget.LOCK_NAMES, 1000, heap)
            + borrows(Budget.THREADS, 1000, heap)
            + borrows(Budget.SEMAPHORES, 500, heap)
            + borrows(Budget.HOLDS, 2000, heap)
            + borrows(Budget.POOLS, 50, heap)
            + borrows(Budget.BORROWED_OBJECTS, 1000, heap)
            + borrows(Budget.STACK_BYTES, 500 * 4096, heap)
            + borrows(Budget.THREAD_STACK_BYTES, 200 * 4096, heap);

    assertThat(borrowed).isLessThan(Budget.spareBytes(heap) / 2);
  }

  private static long borrows(Budget store, int entries, long heap) {
    assertThat(store.entries(heap)).as(store.name()).isGreaterThan(entries);
    return (long) Math.max(0, entries - store.own(heap)) * store.bytesEach;
  }
}
