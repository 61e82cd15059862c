package dev.holdup.state.threads;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The holds of one thread, semaphore or pool. There can be thousands of such stores, so they share
 * one bound. A store is charged when it grows past its last peak, which a busy one seldom does, and
 * the watchdog takes the charge back when it has shrunk or is collected.
 */
public abstract class HoldStore {
  private static final Room ROOM = new Room(Budget.HOLDS);
  private static final AtomicInteger TOTAL = new AtomicInteger();
  private static final Queue<WeakReference<HoldStore>> CHARGED = new ConcurrentLinkedQueue<>();

  /** Written by the store's owner and by the watchdog. A race only miscounts this one store. */
  private int charged;

  /**
   * How many entries it has beyond the first few, which are in its owner's {@link Budget}. The
   * watchdog calls this without the owner's lock.
   */
  protected abstract int extraEntries();

  /** Call this after adding an entry. */
  protected final void grown() {
    int before = charged;
    int more = extraEntries() - before;
    if (more > 0) {
      charged = before + more;
      TOTAL.addAndGet(more);
      if (before == 0) {
        CHARGED.add(new WeakReference<>(this));
      }
    }
  }

  /** Whether all stores together have room for one more entry. See {@link Room#admits}. */
  public static boolean haveRoom(boolean essential) {
    return ROOM.admits(TOTAL.get(), essential);
  }

  /**
   * For the watchdog: counts again what each store has, and frees the room of those that have
   * shrunk.
   */
  public static void recount() {
    int before = TOTAL.get();
    int total = 0;
    for (Iterator<WeakReference<HoldStore>> stores = CHARGED.iterator(); stores.hasNext(); ) {
      HoldStore store = stores.next().get();
      int entries = store == null ? 0 : Math.max(0, store.extraEntries());
      if (store != null) {
        store.charged = entries;
      }
      if (entries == 0) {
        stores.remove();
      }
      total += entries;
    }
    ROOM.shrinkTo(TOTAL.addAndGet(total - before));
  }
}
