package dev.holdup.audit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which test one thread works for, and the locks that it has taken for tests. */
final class TestThread extends WeakTable.Entry<Thread, TestThread> {
  private static final int MOST_LOCKS = 1024;

  /**
   * One acquire of a lock.
   *
   * @param before the thread's hold count before the test first took the lock
   */
  record LockEntry(TestCall call, Object sync, int before) {}

  volatile @Nullable TestLink link;

  // Only the thread itself uses these two fields.
  private final List<@Nullable TestLink> outer = new ArrayList<>(0);
  private int unlockingFrom;

  @GuardedBy("this")
  private final List<LockEntry> locks = new ArrayList<>(0);

  TestThread(Thread thread) {
    super(thread, Hooks.id(thread));
  }

  /**
   * Sets the thread's link until {@link #leave}. Links nest, because a thread that waits for one
   * task may run another meanwhile, even a test.
   */
  void enter(@Nullable TestLink inner) {
    outer.add(link);
    link = inner;
  }

  void leave() {
    link = outer.isEmpty() ? null : outer.remove(outer.size() - 1);
  }

  /**
   * Records that the thread has taken a lock.
   *
   * @param count the thread's hold count now
   */
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  synchronized void locked(TestCall call, Object sync, int count) {
    int before = count - 1;
    for (int i = locks.size() - 1; i >= 0; i--) {
      LockEntry one = locks.get(i);
      if (isOf(one, sync, call.stats.kind) && count == 1) {
        // The lock was free, so the unlock of this entry was missed.
        locks.remove(i);
      } else if (isOf(one, sync, call.stats.kind) && one.call.link.test() == call.link.test()) {
        before = one.before;
      }
    }
    if (locks.size() < MOST_LOCKS) {
      locks.add(new LockEntry(call, sync, before));
    }
  }

  void unlockingFrom(int site) {
    unlockingFrom = site;
  }

  /** Removes the entry made by the method that unlocks, or else the lock's newest entry. */
  synchronized void unlocking(Object sync, Kind kind) {
    int ended = -1;
    for (int i = locks.size() - 1; i >= 0; i--) {
      LockEntry one = locks.get(i);
      boolean own = one.call.place != null && one.call.place.id == unlockingFrom;
      if (isOf(one, sync, kind) && (own || ended < 0)) {
        ended = i;
        if (own) {
          break;
        }
      }
    }
    unlockingFrom = 0;
    if (ended >= 0) {
      locks.remove(ended);
    }
  }

  private static boolean isOf(LockEntry one, Object sync, Kind kind) {
    return one.sync == sync && one.call.stats.kind == kind;
  }

  /** The test's entries that have had no unlock. */
  synchronized List<LockEntry> locksOf(TestRun test) {
    return locks.stream().filter(one -> one.call.link.test().equals(test)).toList();
  }

  /** Forgets the entries of the tests that are closed. Returns whether any is left. */
  synchronized boolean prune() {
    locks.removeIf(one -> one.call.link.test().isClosed());
    return !locks.isEmpty();
  }
}
