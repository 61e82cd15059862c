package dev.holdup.record.pools;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import dev.holdup.record.limit.DemandMeter;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.limit.ReturnPattern;
import dev.holdup.record.limit.StackTotals;
import dev.holdup.record.permits.PermitAccount;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One pool that has a name, with its loans. Its gauges are its library's own figures, which also
 * have the last word on how many loans are out. Nothing under this monitor waits.
 */
public final class PoolLimit extends Limit {
  private static final int HOT_SITES = 32;

  public final PoolAdapter adapter;

  private final Clock clock;
  private final boolean attached;

  @GuardedBy("this")
  private final ItemAccount items;

  @GuardedBy("this")
  private final PermitAccount counted = new PermitAccount(null);

  /**
   * When the latest of those loans began. A return ends a loan of its own thread, which is the best
   * guess at whom to blame. Ages are paired oldest first, so that no guess makes a loan look older.
   */
  @GuardedBy("this")
  private final Deque<Long> starts = new ArrayDeque<>(1);

  private final StackTotals takers;
  private final PoolDemand demand;

  /** Whether a borrow may leave no record but its item's stamp. */
  final boolean lendsQuietly;

  /** Loans in the accounts that the pool's own count lacked at the last reading. */
  @GuardedBy("this")
  private long stale;

  /** At the last reading. Null if it has no keys. */
  private volatile @Nullable KeyLimits keyLimits;

  /** The limit at the last reading, or {@link Usage#UNLIMITED}. */
  private volatile long size;

  /** By the id's low bits, and inverted: the sites that can no longer afford a stack each time. */
  private final int[] hotSites = new int[HOT_SITES];

  private @Nullable Hold newest;
  private volatile long lastWanted;

  @GuardedBy("this")
  private boolean anyItemReturned;

  /** Returns of objects that it was not seen to lend. */
  @GuardedBy("this")
  private long strangers;

  // Of the loans without an item, for the rising floor.
  @GuardedBy("this")
  private long returned;

  @GuardedBy("this")
  private long leastOut;

  @GuardedBy("this")
  private long lastCounted;

  // For the watchdog alone.
  private Usage usage = Usage.of(Usage.UNLIMITED, 0);
  private long mostUsed;

  PoolLimit(
      Object pool, PoolAdapter adapter, LockStats stats, Role role, Usage first, PoolTable table) {
    super(pool, WeakTable.keyOf(pool, adapter), stats, role);
    this.adapter = adapter;

    this.clock = table.clock;
    this.attached = table.isAttached();
    this.items = new ItemAccount(table.items, table.places);
    this.takers = new StackTotals(table.health);
    this.demand = new PoolDemand(new DemandMeter(this, table.retries));
    this.keyLimits = PoolTable.keyLimits(adapter, pool, null);
    this.lendsQuietly = lendsQuietly(adapter);
    this.size = limit(first);
  }

  private static boolean lendsQuietly(PoolAdapter adapter) {
    for (Probe probe : adapter.probes) {
      if (probe.purpose() == Probe.Purpose.BORROW) {
        return true;
      }
    }
    return false;
  }

  boolean isHot(int site) {
    return hotSites[site & (HOT_SITES - 1)] == ~site;
  }

  public void markHot(int site) {
    hotSites[site & (HOT_SITES - 1)] = ~site;
  }

  /** The best guess at who is in a waiter's way. */
  public @Nullable Hold newest() {
    Hold loan = newest;
    return loan == null || loan.isOver() ? null : loan;
  }

  /** Whether it has nothing left now, by its library's figures. */
  public boolean isExhausted() {
    Usage fresh = usageNow();
    return fresh != null && fresh.exhausted() > 0;
  }

  /** Null if it is closed or collected, or changed while it was read. */
  public @Nullable Usage usageNow() {
    Object pool = get();
    return pool == null ? null : PoolTable.read(adapter, pool, null);
  }

  @Override
  public boolean canLeak() {
    return super.canLeak() && !adapter.has(Quirk.LENDS_FOR_LONG) && !adapter.isDisabled();
  }

  @Override
  public long used(Kind kind) {
    Usage fresh = adapter.has(Quirk.DECLARED) ? null : usageNow();
    return fresh == null ? Long.MAX_VALUE : fresh.used();
  }

  /** Once it is closed or collected: the items that the application has not returned. */
  synchronized List<Holder> neverReturned() {
    takers.clear();
    return canLeak() ? items.neverReturned(stats()) : List.of();
  }

  synchronized void forgetItems() {
    items.dropAll();
  }

  /** Somebody waits for it now. */
  public void markWanted(long now) {
    lastWanted = now;
  }

  /**
   * Records a loan. Returns false if there is no room for it.
   *
   * @param loan a {@link PermitHold} if there is no item
   * @param handle see {@link LentItem#heldThrough}
   */
  public synchronized boolean lend(
      Hold loan, @Nullable Object lent, int key, @Nullable Object handle) {
    newest = loan;
    if (loan instanceof PermitHold permit) {
      forgetTakersIfNoneOut();
      lastCounted = loan.since();
      if (counted.add(permit)) {
        starts.addLast(lastCounted);
      }
    }
    if (loan.stack() != null) {
      takers.add(loan.acquire(), 1, false, loan.since());
    }
    boolean recorded = lent == null || items.add(this, loan, lent, key, handle);
    DemandMeter ofKey = demand.meter(key);
    demand.whole.served(loan.thread.id(), false, 1, loan.since());
    if (ofKey != null) {
      ofKey.served(loan.thread.id(), false, 1, loan.since());
    }
    return recorded;
  }

  @Override
  public DemandMeter demand() {
    return demand.whole;
  }

  @Override
  public synchronized void seeWaiting(long permits) {
    demand.seeWaiting(permits);
  }

  /** Counts the attempt as waiting until it ends, unless it is counted already or has ended. */
  public synchronized void queued(BorrowAttempt attempt, long now) {
    // A waiter that no hook saw has no known key, and must not count against another's limit.
    PendingBorrow entry = attempt.pending();
    if (!attempt.inDemand && (keyLimits == null || entry == null || !entry.found)) {
      // Set first: a thread that ends the attempt either sees this, or is seen here.
      attempt.inDemand = true;
      if (attempt.isOver()) {
        attempt.inDemand = false;
      } else {
        DemandMeter ofKey = demand.meter(attempt.key);
        demand.whole.queued(attempt.caller(), false, 1, now);
        if (ofKey != null) {
          ofKey.queued(attempt.caller(), false, 1, now);
        }
      }
    }
  }

  /** See {@link DemandMeter#refused}. A pool without keys takes no monitor here. */
  public void refused(int key, long caller, long asked, long now) {
    DemandMeter ofKey = null;
    if (keyLimits != null) {
      synchronized (this) {
        ofKey = demand.meter(key);
      }
    }
    demand.whole.refused(caller, false, 1, asked, now);
    if (ofKey != null) {
      ofKey.refused(caller, false, 1, asked, now);
    }
  }

  synchronized void dequeued(BorrowAttempt attempt) {
    if (attempt.inDemand) {
      attempt.inDemand = false;
      demand.dequeued(attempt.key);
    }
  }

  /** Whether its recorded loans had used up its limit a moment ago. */
  @SuppressWarnings(
      "GuardedBy") // Every attempt asks, and an answer that is out of date is harmless.
  public boolean seemsFull() {
    return size != Usage.UNLIMITED && items.recorded() + counted.size() >= size;
  }

  @Override
  protected synchronized long surelyUsed(long above) {
    long others = counted.out() - stale;
    return others
        + (lendsQuietly && others + items.size() > above ? items.out() : items.recorded());
  }

  @Override
  protected synchronized long surelyUsed(int key, long above) {
    boolean anyQuiet = lendsQuietly && items.size() > Math.max(above, items.recorded());
    return (anyQuiet ? items.out(key) : items.recorded(key)) - stale;
  }

  private long limit(Usage own) {
    Long stated = stats().options.limit();
    return own.limit() == Usage.UNLIMITED && stated != null ? stated : own.limit();
  }

  @GuardedBy("this")
  private void dropOldestStarts() {
    while (starts.size() > counted.size()) {
      starts.removeFirst();
    }
  }

  /**
   * After an attach they stay: an older loan's return can end the last recorded one while that is
   * out.
   */
  @GuardedBy("this")
  private void forgetTakersIfNoneOut() {
    if (counted.size() == 0 && !attached) {
      takers.clear();
    }
  }

  /** Removes and returns the item's loan, if it has one. */
  public synchronized @Nullable Hold takeBack(LentItem item) {
    anyItemReturned = true;
    return items.take(item, stats());
  }

  /** The same for a return that brings no item, or an unknown one. */
  public synchronized @Nullable Hold takeBackAny(@Nullable ThreadState thread) {
    if (counted.size() > 0) {
      returned++;
      PermitHold own = counted.handedOnBy(thread, true);
      Hold ended = counted.detach(own != null ? own : counted.oldestHandedOn());
      leastOut = Math.min(leastOut, counted.out());
      dropOldestStarts();
      return ended;
    }
    // A pool may be given a replacement, or something that it has wrapped. After an attach it is
    // also given what it lent before, and where items do come back, that is the likelier.
    Long limit = stats().options.limit();
    LentItem item = items.likeliest(anyItemReturned ? thread : null);
    strangers += item == null ? 0 : 1;
    boolean older = attached && anyItemReturned && limit != null && strangers <= limit;
    return item == null || older ? null : items.take(item, stats());
  }

  @Override
  public List<Holder> holders(int key, long since) {
    List<Holder> same = holders(its -> its == key);
    return !role().hasHolds() ? List.of() : same.isEmpty() ? holders(any -> true) : same;
  }

  private synchronized List<Holder> holders(IntPredicate keys) {
    List<Holder> holders = items.holders(stats(), keys, strangers == 0);
    Iterator<Long> ages = starts.iterator();
    counted.holders(List.of()).forEach(holder -> holders.add(holder.since(ages.next())));
    holders.sort(Comparator.comparingLong(Holder::since));
    return holders;
  }

  private synchronized int recordedItems() {
    return items.recorded();
  }

  /** Null once the pool is closed or collected. */
  @Nullable LimitReading read(long now) {
    int before = recordedItems();
    Object pool = get();
    Usage fresh =
        pool == null || adapter.isDisabled() ? null : PoolTable.read(adapter, pool, usage);
    if (pool != null && fresh != null) {
      keyLimits = PoolTable.keyLimits(adapter, pool, keyLimits);
    }
    Arrays.fill(hotSites, 0);
    synchronized (this) {
      items.review(stats(), fresh == null);
      if (fresh == null) {
        return null;
      }
      usage = fresh;
      size = limit(fresh);
      if (!adapter.has(Quirk.DECLARED)) {
        counted.trimTo(fresh.used(), now);
        dropOldestStarts();
        stale = Math.max(0, Math.min(before, items.recorded()) + counted.out() - fresh.used());
      }
      LimitReading reading = reading(now);
      if (role().hasHolds()) {
        reviewDemand(reading.counts(), now);
      }
      return reading;
    }
  }

  /**
   * A keyed pool's gauge is the sum of its keys' limits, which would hide that one is too small.
   */
  @GuardedBy("this")
  private void reviewDemand(PermitCounts gauges, long now) {
    KeyLimits limits = keyLimits;
    if (limits == null
        || usage.limit() == Usage.UNLIMITED
        || demand.limitOfWhole(limits) == gauges.limit()) {
      demand.whole.review(gauges, true, now);
    } else {
      demand.whole.review(demand.limitOfWhole(limits), now);
    }
    if (limits != null) {
      demand.reviewKeys(limits, now);
    }
  }

  @GuardedBy("this")
  private LimitReading reading(long now) {
    List<Holder> holders = holders(any -> true);
    boolean counts = lastCounted != 0;
    PermitCounts gauges = gauges(counts ? counted.out() : holders.size(), now);
    // What may stay out for good has leaked only if nothing at all comes back to those who wait.
    boolean stuck =
        gauges.exhausted() > 0 && isWanted(now) && clock.age(lastCounted, now) >= stats().leakNanos;
    long least =
        counts && !adapter.has(Quirk.LENDS_FOR_LONG) ? Math.min(leastOut, counted.out()) : 0;
    leastOut = Long.MAX_VALUE;
    if (counts) {
      forgetTakersIfNoneOut();
    }
    return new LimitReading(
        this,
        stats(),
        gauges,
        stuck || !adapter.has(Quirk.LENDS_FOR_LONG),
        ReturnPattern.Reading.UNKNOWN,
        least,
        returned,
        counts ? lastCounted : now,
        holders,
        takers.list(),
        List.of());
  }

  private boolean isWanted(long now) {
    return lastWanted >= now;
  }

  /** With no limit to be read or stated, the most that was ever in use stands for it. */
  private PermitCounts gauges(long recorded, long now) {
    long used = adapter.has(Quirk.DECLARED) ? recorded : usage.used();
    Usage known = usage.limit() == size ? usage : Usage.of(size, used);
    boolean unknown = attached && used > recorded;
    if (known.limit() != Usage.UNLIMITED) {
      return new PermitCounts(
          known.limit(), known.available(), used, known.exhausted(), 0, false, unknown);
    }
    mostUsed = Math.max(mostUsed, used);
    boolean exhausted = adapter.has(Quirk.DECLARED) && isWanted(now);
    return new PermitCounts(mostUsed, mostUsed - used, used, exhausted ? 1 : 0, 0, true, unknown);
  }
}
