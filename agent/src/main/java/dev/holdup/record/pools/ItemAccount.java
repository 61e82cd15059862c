package dev.holdup.record.pools;

import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One pool's loans of objects, each of which its own return ends. The pool's monitor guards it. */
final class ItemAccount {
  /** A hot pool that can lend quietly keeps so many items between loans. */
  private static final int MOST_KEPT = 1024;

  private final Set<LentItem> items = new LinkedHashSet<>();
  private final WeakTable<Object, LentItem> table;
  private final Places places;

  /** How many items have a recorded loan. */
  private int recorded;

  /** The same for each key that has any. Null until somebody asks about a key. */
  private @Nullable Map<Integer, Integer> recordedByKey;

  ItemAccount(WeakTable<Object, LentItem> table, Places places) {
    this.table = table;
    this.places = places;
  }

  /**
   * Returns false if there is no room. To lend an item again shows that its last loan is over,
   * whichever way it came back.
   */
  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  boolean add(PoolLimit pool, Hold loan, Object lent, int key, @Nullable Object handle) {
    LentItem item = table.find(lent, pool.adapter);
    if (item != null && item.pool != pool) {
      // It has moved here from another pool, whose next review drops it.
      item.stamp = 0;
      item.clear();
      item = null;
    }
    item = item != null ? item : table.addIfRoom(new LentItem(lent, pool, key, loan.thread));
    if (item != null) {
      items.add(item);
      if (item.loan != null) {
        item.loan.end();
      } else {
        addRecorded(item, 1);
      }
      item.borrower = loan.thread;
      item.loan = loan;
      item.stamp = loan.stamp;
      item.heldThrough(handle);
    }
    return item != null;
  }

  /** Ends the item's loan, and returns it. Null if it was not out. */
  @Nullable Hold take(LentItem item, LockStats stats) {
    Hold loan = item.loan;
    long stamp = item.stamp;
    if (loan != null) {
      addRecorded(item, -1);
    }
    if (loan == null && stamp != 0) {
      loan =
          new Hold(
              new Hold.Start(item.borrower, item.pool, stats, places.get(item.site), stamp, 0));
    }
    item.stamp = 0;
    item.loan = null;
    item.worker = null;
    item.heldThrough(null);
    if (!item.pool.lendsQuietly || !stats.sampler.isHot() || items.size() > MOST_KEPT) {
      drop(item, stats);
    }
    return loan;
  }

  /** The item that is likeliest to be meant by a return of something else. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  @Nullable LentItem likeliest(@Nullable ThreadState returner) {
    LentItem oldest = null;
    LentItem own = null;
    for (LentItem item : items) {
      if (item.stamp != 0) {
        oldest = oldest == null || item.stamp < oldest.stamp ? item : oldest;
        own = item.borrower == returner && (own == null || item.stamp >= own.stamp) ? item : own;
      }
    }
    return own != null ? own : oldest;
  }

  private void drop(LentItem item, LockStats stats) {
    count(item, stats);
    if (items.remove(item) && item.loan != null) {
      addRecorded(item, -1);
    }
    table.remove(item);
  }

  private void addRecorded(LentItem item, int change) {
    recorded += change;
    if (recordedByKey != null) {
      addTo(recordedByKey, item.key, change);
    }
  }

  private static void addTo(Map<Integer, Integer> counts, int key, int change) {
    int count = counts.getOrDefault(key, 0) + change;
    if (count > 0) {
      counts.put(key, count);
    } else {
      counts.remove(key);
    }
  }

  private static void count(LentItem item, LockStats stats) {
    long all = item.quietLoans;
    if (all != item.counted) {
      stats.acquisitions.add(all - item.counted);
      item.counted = all;
    }
  }

  /**
   * Brings the totals up to date. Drops the items that are back, if they are gone or the pool is.
   */
  void review(LockStats stats, boolean closed) {
    for (LentItem item : List.copyOf(items)) {
      count(item, stats);
      if (item.stamp == 0 && (closed || item.refersTo(null))) {
        drop(item, stats);
      }
    }
  }

  void dropAll() {
    items.forEach(table::remove);
    items.clear();
    recorded = 0;
    recordedByKey = null;
  }

  int recorded() {
    return recorded;
  }

  int recorded(int key) {
    if (recordedByKey == null) {
      recordedByKey = new HashMap<>();
      for (LentItem item : items) {
        addTo(recordedByKey, item.key, item.loan == null ? 0 : 1);
      }
    }
    return recordedByKey.getOrDefault(key, 0);
  }

  /** How many items it knows, lent or not. */
  int size() {
    return items.size();
  }

  /**
   * How many items were out at once, with or without a record. Quiet loans go on while this counts,
   * so it leaves out as many as began meanwhile.
   */
  long out() {
    return Math.max(recorded, countOut(true, 0));
  }

  long out(int key) {
    return Math.max(recorded(key), countOut(false, key));
  }

  private long countOut(boolean all, int key) {
    long out = 0;
    for (LentItem item : items) {
      out += all || item.key == key ? item.quietLoans : 0;
    }
    for (LentItem item : items) {
      out += all || item.key == key ? (item.stamp == 0 ? 0 : 1) - item.quietLoans : 0;
    }
    return out;
  }

  /** Of a pool that is closed, whose own marks no longer say what the application gave back. */
  List<Holder> neverReturned(LockStats stats) {
    return items.stream()
        .filter(item -> item.stamp != 0)
        .map(item -> holder(item, item.stamp, item.loan, stats))
        .toList();
  }

  /**
   * The loans that are out under some keys.
   *
   * @param trusted whether an item that has been collected is sure not to have come back
   */
  List<Holder> holders(LockStats stats, IntPredicate keys, boolean trusted) {
    List<Holder> holders = new ArrayList<>();
    for (LentItem item : items) {
      long stamp = item.stamp;
      Hold loan = item.loan;
      Object lent = item.get();
      if (stamp != 0 && keys.test(item.key) && (lent == null || item.pool.adapter.isOut(lent))) {
        Holder holder = holder(item, stamp, loan, stats);
        // Without its stack, the line may be an innocent one.
        boolean lost =
            trusted
                && loan != null
                && loan.stack() != null
                && (lent == null || item.hasLostHandle());
        boolean busy =
            lent != null && (item.isProgressing(lent) || item.pool.adapter.isInUse(lent));
        HoldState state = lost ? HoldState.LOST : busy ? HoldState.IN_USE : HoldState.LENT;
        ThreadState worker = item.worker;
        if (worker != null) {
          holder = holder.handedTo(worker);
          state = HoldState.AT_WORK;
        } else if (busy && item.pool.adapter.has(PoolAdapter.Quirk.LENDS_TO_REQUESTS)) {
          holder = holder.withoutThread();
        }
        holders.add(holder.as(state, holder.stack() != null || holder.place() != null));
      }
    }
    return holders;
  }

  private Holder holder(LentItem item, long stamp, @Nullable Hold loan, LockStats stats) {
    if (loan != null) {
      return Holder.of(loan, item.pool, 1).as(HoldState.LENT, true);
    }
    ThreadState thread = item.borrower;
    return new Holder(
        thread,
        thread.name(),
        null,
        item.pool,
        Kind.POOL,
        1,
        stamp,
        stats,
        places.get(item.site),
        null,
        HoldState.LENT,
        true);
  }
}
