package dev.holdup.analysis.cycles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analysis.cycles.OrderGraph.Use;
import java.util.List;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class OrderGraphTest {
  private final OrderGraph<Long> graph = new OrderGraph<>();
  private final Use a = exclusive();
  private final Use b = exclusive();
  private final Use c = exclusive();

  private long time;

  private static Use exclusive() {
    return new Use(new Object(), false);
  }

  private static Use shared(Use lock) {
    return new Use(lock.lock(), true);
  }

  /** The thread takes the last lock under the one before it, holding all the others. */
  private void add(long thread, LongSupplier latest, Use... locks) {
    List<Use> held = List.of(locks).subList(0, locks.length - 1);
    graph.add(
        thread,
        held,
        locks[locks.length - 2].lock(),
        locks[locks.length - 1],
        thread,
        ++time,
        latest);
  }

  private void once(long thread, Use... locks) {
    long only = time + 1;
    add(thread, () -> only, locks);
  }

  /** The thread goes on taking them. Returns the cycle that this makes, if any. */
  private List<Long> take(long thread, Use... locks) {
    add(thread, () -> time + 1, locks);
    return graph.recurring().stream().findFirst().orElse(List.of());
  }

  @Test
  void eachOrderMustComeAgainAfterTheOther() {
    once(1, a, b);
    once(1, a, b);
    once(2, b, a);
    once(2, b, a);
    assertThat(graph.recurring()).isEmpty();
    once(3, a, b);
    assertThat(graph.recurring()).hasSize(1);
    assertThat(graph.recurring()).as("until it has gone on for a while").isEmpty();
  }

  @Test
  void oppositeOrdersNeedTwoThreads() {
    take(1, a, b);
    assertThat(take(1, b, a)).isEmpty();
    assertThat(take(2, b, a)).containsExactly(2L, 1L);
  }

  @Test
  void threeLocksInARing() {
    take(1, a, b);
    take(2, b, c);
    assertThat(take(3, c, a)).containsExactly(3L, 1L, 2L);
  }

  @Test
  void aCommonOuterLockMakesItSafeUnlessBothOnlyReadIt() {
    take(1, shared(c), a, b);
    assertThat(take(2, c, b, a)).isEmpty();
    assertThat(take(2, shared(c), b, a)).hasSize(2);
  }

  @Test
  void readersDoNotStopEachOther() {
    take(1, shared(a), shared(b));
    assertThat(take(2, shared(b), shared(a))).isEmpty();
    assertThat(take(2, b, a)).hasSize(2);
  }

  @Test
  void itIsBounded() {
    for (int i = 0; i < 3 * OrderGraph.MOST_EDGES; i++) {
      take(1, a, exclusive());
    }
    graph.sweep();
    assertThat(graph.size()).isLessThanOrEqualTo(OrderGraph.MOST_EDGES);
  }
}
