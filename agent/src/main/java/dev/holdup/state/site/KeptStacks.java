package dev.holdup.state.site;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory of all stacks, whichever holds, waits or events keep them. Equal stacks are
 * kept once.
 *
 * <p>The table refers to its stacks weakly, so one that nobody keeps costs nothing after the next
 * collection. That may be hours away. So when room is short, the watchdog also empties the stacks
 * that nobody has asked for lately. It asks for those of all open holds in each round, so they
 * stay.
 */
public final class KeptStacks {
  /** The stacks that hooks take. A new one is refused when there is no room. */
  static final KeptStacks OWN = new KeptStacks(new Room(Budget.STACK_BYTES));

  /** The stacks of other threads. A new one is always given, and may not outlast the round. */
  static final KeptStacks OTHERS = new KeptStacks(new Room(Budget.THREAD_STACK_BYTES));

  /** A stack of 64 frames takes about this many bytes. */
  private static final int USUAL_BYTES = 4096;

  /**
   * So many stacks of one lock are essential, so that a lock with thousands leaves room for others.
   */
  private static final int FIRST_OF_A_LOCK = 4;

  private static final int LOCK_COUNTERS = 4096;

  /** A stack is idle once nobody has asked for it in this many reviews. */
  private static final int IDLE_AFTER = 3;

  private static final class Entry extends WeakTable.Entry<CallStack, Entry> {
    final int lock;

    /** How many reviews in a row have found that nobody asked for it. */
    int unused;

    int bytes;

    Entry(CallStack stack, long key, int lock) {
      super(stack, key);
      this.lock = lock;
      this.bytes = stack.bytes();
    }
  }

  private final Room room;
  private final WeakTable<CallStack, Entry> table;
  private final AtomicInteger bytes = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();

  /** How many stacks each lock has, by its hash. Races may lose a count until the next review. */
  private final byte[] ofLock = new byte[LOCK_COUNTERS];

  KeptStacks(Room room) {
    this.room = room;
    table = new WeakTable<>(room.most() / USUAL_BYTES);
  }

  /** The stack that was kept under this key, if it still is. */
  @Nullable CallStack find(long key) {
    Entry entry = table.byKey(key);
    return entry == null ? null : CallStack.ifKept(entry.get());
  }

  /**
   * Keeps the stack if there is room, and says whether there was.
   *
   * @param lock any object that stands for the lock that the stack is of
   */
  boolean offer(CallStack stack, long key, @Nullable Object lock) {
    Entry entry = new Entry(stack, key, System.identityHashCode(lock) & (LOCK_COUNTERS - 1));
    if (!room.admits(bytes.get() + entry.bytes, ofLock[entry.lock] < FIRST_OF_A_LOCK)) {
      refused.incrementAndGet();
      return false;
    }
    add(entry);
    return true;
  }

  /** The same for a stack that may use the reserve. It stands in for one that was refused. */
  boolean offerEssential(CallStack stack, long key) {
    boolean fits = room.admits(bytes.get() + stack.bytes(), true);
    if (fits) {
      add(stack, key);
    }
    return fits;
  }

  /** Keeps the stack at least until the next review. */
  void add(CallStack stack, long key) {
    add(new Entry(stack, key, 0));
  }

  private void add(Entry entry) {
    bytes.addAndGet(entry.bytes);
    table.add(entry);
    count(entry);
  }

  private void count(Entry entry) {
    ofLock[entry.lock] = (byte) Math.min(ofLock[entry.lock] + 1, FIRST_OF_A_LOCK);
  }

  /** For the watchdog: makes room, and counts the stacks that were refused. */
  public static void reviewAll(Health health) {
    health.add(Health.Count.UNTRACKED_STACKS, OWN.review() + (long) OTHERS.review());
  }

  /** Returns how many stacks were refused since the last review, or emptied while still in use. */
  int review() {
    List<Entry> kept = new ArrayList<>();
    table.removeIf(
        entry -> {
          CallStack stack = entry.get();
          resize(entry, stack == null ? 0 : stack.bytes());
          if (stack != null && entry.bytes > 0) {
            entry.unused = stack.takeUsed() ? 0 : entry.unused + 1;
            kept.add(entry);
          }
          return entry.bytes == 0;
        });
    int lost = room.admits(bytes.get() + bytes.get() / 4, false) ? 0 : makeRoom(kept);
    room.shrinkTo(bytes.get());
    Arrays.fill(ofLock, (byte) 0);
    kept.stream().filter(entry -> entry.bytes > 0).forEach(this::count);
    return refused.getAndSet(0) + lost;
  }

  /**
   * Empties idle stacks until half the bytes are free, and others only while there are too many.
   */
  private int makeRoom(List<Entry> kept) {
    kept.sort(Comparator.comparingInt(entry -> -entry.unused));
    int half = bytes.get() / 2;
    int lost = 0;
    for (Entry entry : kept) {
      boolean idle = entry.unused >= IDLE_AFTER;
      CallStack stack = entry.get();
      if (stack != null && ((idle && bytes.get() > half) || !room.admits(bytes.get() - 1, true))) {
        stack.drop();
        resize(entry, 0);
        lost += idle ? 0 : 1;
      }
    }
    return lost;
  }

  private void resize(Entry entry, int to) {
    bytes.addAndGet(to - entry.bytes);
    entry.bytes = to;
  }
}
