package dev.holdup.scan.locks;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Health;
import dev.holdup.state.threads.Holder;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The locks whose holders have ended, for as long as the application keeps the locks. */
public final class AbandonedLocks {
  private static final int MOST = Budget.ABANDONED_LOCKS.entries();

  private static final class Entry {
    final WeakReference<Object> sync;
    final Holder holder;
    boolean waitedFor;

    Entry(Object sync, Holder holder) {
      this.sync = new WeakReference<>(sync);
      this.holder = holder;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<Holder> fresh = new ArrayList<>();

  private final Health health;

  public AbandonedLocks(Health health) {
    this.health = health;
  }

  /**
   * Keeps the hold without its thread and its lock, either of which would keep the thread alive.
   */
  public void add(Object sync, Holder was) {
    Holder holder =
        new Holder(
            null,
            was.threadName(),
            null,
            null,
            was.kind(),
            was.count(),
            was.since(),
            was.stats(),
            was.place(),
            was.stack(),
            was.state(),
            true);
    if (entries.size() == MOST) {
      entries.remove(0);
    }
    entries.add(new Entry(sync, holder));
    if (fresh.size() < MOST) {
      fresh.add(holder);
    } else {
      health.add(Health.Count.UNTRACKED_FINDINGS, 1);
    }
  }

  void forEach(BiConsumer<Object, Holder> action) {
    entries.removeIf(
        entry -> {
          Object sync = entry.sync.get();
          if (sync == null || SyncInternals.holdCount(sync, entry.holder.kind()) == 0) {
            return true;
          }
          action.accept(sync, entry.holder);
          return false;
        });
  }

  /** Notes the locks that a thread is waiting for now. */
  void markWaitedFor(Predicate<Object> hasWaiter) {
    for (Entry entry : entries) {
      Object sync = entry.sync.get();
      entry.waitedFor |= sync != null && hasWaiter.test(sync);
    }
  }

  /** The holds that a thread has been seen to wait behind. */
  Stream<Holder> waitedFor() {
    return entries.stream().filter(entry -> entry.waitedFor).map(entry -> entry.holder);
  }

  /** Those found since the last call. */
  List<Holder> takeFresh() {
    List<Holder> taken = List.copyOf(fresh);
    fresh.clear();
    return taken;
  }
}
