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
   * One entry into a lock.
   *
   * @param before how often the thread held the lock before its test first took it
   */
  record Entered(TestCall deed, Object sync, int before) {}

  volatile @Nullable TestLink link;

  // For the thread alone.
  private final List<@Nullable TestLink> outer = new ArrayList<>(0);
  private int unlockingFrom;

  @GuardedBy("this")
  private final List<Entered> locks = new ArrayList<>(0);

  TestThread(Thread thread) {
    super(thread, Hooks.id(thread));
  }

  /**
   * Until {@link #leave}. A thread that waits for one task may run another meanwhile, even a test.
   */
  void enter(@Nullable TestLink inner) {
    outer.add(link);
    link = inner;
  }

  void leave() {
    link = outer.isEmpty() ? null : outer.remove(outer.size() - 1);
  }

  /** Takes how often the thread now holds the lock. */
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  synchronized void locked(TestCall deed, Object sync, int count) {
    int before = count - 1;
    for (int i = locks.size() - 1; i >= 0; i--) {
      Entered one = locks.get(i);
      if (isOf(one, sync, deed.stats.kind) && count == 1) {
        // Its unlock was not heard.
        locks.remove(i);
      } else if (isOf(one, sync, deed.stats.kind) && one.deed.link.test() == deed.link.test()) {
        before = one.before;
      }
    }
    if (locks.size() < MOST_LOCKS) {
      locks.add(new Entered(deed, sync, before));
    }
  }

  void unlockingFrom(int site) {
    unlockingFrom = site;
  }

  /** Ends the entry of the method that unlocks, and failing that the newest. */
  synchronized void unlocking(Object sync, Kind kind) {
    int ended = -1;
    for (int i = locks.size() - 1; i >= 0; i--) {
      Entered one = locks.get(i);
      boolean own = one.deed.place != null && one.deed.place.id == unlockingFrom;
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

  private static boolean isOf(Entered one, Object sync, Kind kind) {
    return one.sync == sync && one.deed.stats.kind == kind;
  }

  /** The test's entries that have had no unlock. */
  synchronized List<Entered> locksOf(TestRun test) {
    return locks.stream().filter(one -> one.deed.link.test().equals(test)).toList();
  }

  /** Forgets the entries of the tests that are closed. Returns whether any is left. */
  synchronized boolean prune() {
    locks.removeIf(one -> one.deed.link.test().isClosed());
    return !locks.isEmpty();
  }
}
