package dev.holdup.state.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.budget.Room;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class KeptStacksTest {
  private static final int ROOM = 40;
  private static final AtomicInteger LINES = new AtomicInteger();

  private final List<CallStack> kept = new ArrayList<>();
  private final KeptStacks store = new KeptStacks(new Room(ROOM * another().bytes() + 1));

  /** All are of one size. The depth of a real stack depends on how JUnit got to the test. */
  private static CallStack another() {
    return CallStack.of(new StackTraceElement("Shop", "buy", "Shop.java", LINES.incrementAndGet()));
  }

  private boolean offer(Object lock) {
    CallStack stack = another();
    return store.offer(stack, kept.size(), lock) && kept.add(stack);
  }

  private int fill(Object lock) {
    int count = 0;
    while (offer(lock)) {
      count++;
    }
    return count;
  }

  @Test
  void callsFromOneLineShareAStackAndThoseFromAnotherDoNot() {
    for (int i = 0; i < 2; i++) {
      kept.add(CallStack.toKeep(null));
    }
    CallStack other = CallStack.toKeep(null);

    assertThat(kept.get(0)).isNotNull().isSameAs(kept.get(1));
    assertThat(other.frames()[0].getLineNumber())
        .isGreaterThan(kept.get(0).frames()[0].getLineNumber());
  }

  @Test
  void aLockWithManyStacksLeavesRoomForAnother() {
    assertThat(fill(null)).isBetween(ROOM / 2, ROOM - 4);
    // Two, since a lock's hash may happen to be that of the first.
    boolean admitted = offer(new Object());
    assertThat(admitted || offer(new Object())).isTrue();
    assertThat(store.review()).as("refused").isPositive();
  }

  @Test
  void idleStacksMakeRoomAndThoseInUseStay() {
    fill(null);
    for (int round = 0; round < 5; round++) {
      CallStack.ifKept(kept.get(0));
      store.review();
    }

    assertThat(CallStack.ifKept(kept.get(0))).isNotNull();
    assertThat(kept)
        .filteredOn(stack -> new Call("", null, stack, null).stack() == null)
        .isNotEmpty()
        .allMatch(stack -> stack.frames().length == 0 && !stack.isWhole());
    assertThat(fill(null)).isGreaterThan(ROOM / 4);
  }

  @Test
  void stacksThatCannotBeRefusedAreCutBackByTheNextReview() {
    for (int i = 0; i < 3 * ROOM; i++) {
      kept.add(another());
      store.add(kept.get(i), i);
    }

    assertThat(store.review()).isEqualTo(2 * ROOM);
    assertThat(kept).filteredOn(stack -> CallStack.ifKept(stack) != null).hasSize(ROOM);
  }
}
