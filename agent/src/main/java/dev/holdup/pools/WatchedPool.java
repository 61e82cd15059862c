package dev.holdup.pools;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.adapters.PoolAdapter;
import dev.holdup.adapters.Usage;
import dev.holdup.clock.Clock;
import dev.holdup.jdk.IdentityTable;
import dev.holdup.model.Kind;
import dev.holdup.permits.CallState;
import dev.holdup.permits.Limit;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.Origins;
import dev.holdup.permits.PermitCounts;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One pool that has a name, with its loans. Its gauges are its library's own figures, which also
 * have the last word on how many loans are out. Nothing under this monitor waits.
 */
public final class WatchedPool extends IdentityTable.Entry<WatchedPool> implements Limit, Lender {
  private static final int HOT_SITES = 32;

  public final PoolAdapter adapter;

  /** A signal has acquisitions, waits and failures, but no holders, gauges or findings. */
  final boolean signal;

  private final LockStats stats;
  private final Clock clock;
  private final boolean attached;

  @GuardedBy("this")
  private final ItemLoans items;

  @GuardedBy("this")
  private final CountedLoans counted = new CountedLoans();

  private final Origins takers;

  /** By the id's low bits, and inverted: the sites that can no longer afford a stack each time. */
  private final int[] hotSites = new int[HOT_SITES];

  private @Nullable Loan newest;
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

  WatchedPool(Object pool, PoolAdapter adapter, LockStats stats, boolean signal, PoolTable table) {
    super(pool, adapter);
    this.adapter = adapter;
    this.stats = stats;
    this.signal = signal;
    this.clock = table.clock;
    this.attached = table.isAttached();
    this.items = new ItemLoans(table.items, table.places);
    this.takers = new Origins(table.health);
  }

  @Override
  public LockStats stats() {
    return stats;
  }

  boolean isHot(int site) {
    return hotSites[site & (HOT_SITES - 1)] == ~site;
  }

  public void markHot(int site) {
    hotSites[site & (HOT_SITES - 1)] = ~site;
  }

  /** The best guess at who is in a waiter's way. */
  public @Nullable Loan newest() {
    Loan loan = newest;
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

  /** Whether it is a fault that something of it never comes back. */
  public boolean canLeak() {
    return !signal && !adapter.lendsForLong() && !adapter.isLeftAlone();
  }

  /** Once it is closed or collected: the items that the application has not returned. */
  synchronized List<Holder> neverReturned() {
    takers.clear();
    return canLeak() ? items.neverReturned(stats) : List.of();
  }

  synchronized void forgetItems() {
    items.dropAll();
  }

  /** Somebody waits for it now. */
  public void markWanted(long now) {
    lastWanted = now;
  }

  /** Books a loan, of an item or of none. Returns false if there is no room for it. */
  public synchronized boolean lend(Loan loan, @Nullable Object lent, int key) {
    newest = loan;
    if (lent == null) {
      forgetTakersIfNoneOut();
      counted.add(loan);
      lastCounted = loan.since();
    }
    if (loan.stack() != null) {
      takers.add(loan.acquire(), 1, false, loan.since());
    }
    return lent == null || items.add(this, loan, lent, key);
  }

  /** After an attach, an older loan's return can empty the books while a newer one is still out. */
  @GuardedBy("this")
  private void forgetTakersIfNoneOut() {
    if (counted.size() == 0 && !attached) {
      takers.clear();
    }
  }

  /** Takes the item's loan out of the books, if it has one. */
  public synchronized @Nullable Loan takeBack(Item item) {
    anyItemReturned = true;
    return items.take(item, stats);
  }

  /** The same for a return that brings no item, or an unknown one. */
  public synchronized @Nullable Loan takeBackAny(@Nullable ThreadState thread) {
    if (counted.size() > 0) {
      returned++;
      leastOut = Math.min(leastOut, counted.size() - 1);
      Loan own = counted.takeOwn(thread);
      return own != null ? own : counted.takeOldest();
    }
    // A pool may be given a replacement, or something that it has wrapped. After an attach it is
    // also given what it lent before, and where items do come back, that is the likelier.
    Long limit = stats.options.limit();
    Item item = items.likeliest(anyItemReturned ? thread : null);
    strangers += item == null ? 0 : 1;
    boolean older = attached && anyItemReturned && limit != null && strangers <= limit;
    return item == null || older ? null : items.take(item, stats);
  }

  @Override
  public List<Holder> inTheWay(int key, long wanted) {
    if (signal) {
      return List.of();
    }
    List<PermitHolder> same = holders(its -> its == key);
    return (same.isEmpty() ? holders(any -> true) : same)
        .stream().map(PermitHolder::holder).toList();
  }

  @Override
  public List<PermitHolder> holders(long now) {
    return holders(any -> true);
  }

  private synchronized List<PermitHolder> holders(IntPredicate keys) {
    List<PermitHolder> holders = items.holders(stats, keys, strangers == 0);
    for (CountedLoans.Aged one : counted.list()) {
      Loan loan = one.loan();
      Holder holder =
          new Holder(
              loan.thread,
              loan.thread.name(),
              loan,
              this,
              Kind.POOL,
              1,
              one.since(),
              stats,
              loan.place,
              loan.stack());
      holders.add(new PermitHolder(holder, CallState.DELEGATES, false));
    }
    holders.sort(Comparator.comparingLong(one -> one.holder().since()));
    return holders;
  }

  /** Null once the pool is closed or collected. */
  @Override
  public @Nullable LimitReading read(long now) {
    Object pool = get();
    Usage fresh =
        pool == null || adapter.isLeftAlone() ? null : PoolTable.read(adapter, pool, usage);
    Arrays.fill(hotSites, 0);
    synchronized (this) {
      items.review(stats, fresh == null);
      if (fresh == null) {
        return null;
      }
      usage = fresh;
      if (!adapter.isDeclared()) {
        counted.keepAtMost(fresh.used(), now);
      }
      return reading(now);
    }
  }

  @GuardedBy("this")
  private LimitReading reading(long now) {
    List<PermitHolder> holders = holders(now);
    boolean counts = lastCounted != 0;
    PermitCounts gauges = gauges(counts ? counted.size() : holders.size(), now);
    // What may stay out for good has leaked only if nothing at all comes back to those who wait.
    boolean stuck =
        gauges.exhausted() > 0 && isWanted(now) && clock.age(lastCounted, now) >= stats.leakNanos;
    long least = counts && !adapter.lendsForLong() ? Math.min(leastOut, counted.size()) : 0;
    leastOut = Long.MAX_VALUE;
    if (counts) {
      forgetTakersIfNoneOut();
    }
    return new LimitReading(
        this,
        stats,
        gauges,
        stuck || !adapter.lendsForLong(),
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
  private PermitCounts gauges(long booked, long now) {
    long used = adapter.isDeclared() ? booked : usage.used();
    Long stated = stats.options.limit();
    Usage known =
        usage.limit() == Usage.UNLIMITED && stated != null ? Usage.of(stated, used) : usage;
    boolean unknown = attached && used > booked;
    if (known.limit() != Usage.UNLIMITED) {
      return new PermitCounts(
          known.limit(), known.available(), used, known.exhausted(), 0, false, unknown);
    }
    mostUsed = Math.max(mostUsed, used);
    boolean exhausted = adapter.isDeclared() && isWanted(now);
    return new PermitCounts(mostUsed, mostUsed - used, used, exhausted ? 1 : 0, 0, true, unknown);
  }
}
