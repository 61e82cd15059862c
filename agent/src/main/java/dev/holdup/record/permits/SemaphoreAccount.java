package dev.holdup.record.permits;

import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.limit.ReturnPattern;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.record.limit.StackTotal;
import dev.holdup.record.limit.StackTotals;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.threads.HoldState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one semaphore's account up to date. It decides which hold a release ends, and learns from
 * that where the name's permits come back. The semaphore's monitor guards it.
 */
final class SemaphoreAccount {

  /** A release from one stack is routine once it has returned this many permits. */
  private static final int ROUTINE = 8;

  final PermitAccount account;
  final Capacity capacity;
  final Surpluses surpluses;

  private final SemaphoreName name;
  private final ReturnPattern pattern;
  private @Nullable StackTotals takers;
  private boolean keepsTakers;
  private long lastHandOn;
  private long lastUse;
  private long returned;
  private long leastUsed = Long.MAX_VALUE;

  SemaphoreAccount(SemaphoreName name, Capacity capacity) {
    this.name = name;
    this.pattern = name.pattern;
    this.capacity = capacity;
    account = new PermitAccount(name.table.listener);
    surpluses = new Surpluses(name, account, capacity);
    // After an attach, the release of an older permit can end the last recorded hold while that is
    // still out.
    keepsTakers = capacity.isPreAttach();
  }

  void use(long now) {
    capacity.use(now, name.stats.leakNanos);
    lastUse = now;
  }

  void seeAvailable(long available) {
    leastUsed = Math.min(leastUsed, surpluses.ceiling() - available);
  }

  /** Adds a hold. Returns false if there was no room, and it counts with an earlier one. */
  boolean add(PermitHold hold) {
    capacity.count(hold.left);
    if (pattern.reach() == Reach.ANYWHERE) {
      hold.join = hold.calls == 1 && hold.left > 1 && hold.left == capacity.limit();
      hold.ahead = hold.token == null ? account.handedOn().size() : 0;
    }
    boolean own = account.add(hold);
    if (hold.token == null) {
      handedOn(hold);
    }
    return own;
  }

  void handOn(PermitHold hold, HoldState how) {
    account.handOn(hold, how);
    if (!hold.isOver()) {
      handedOn(hold);
    }
  }

  private void handedOn(PermitHold hold) {
    long since = hold.since();
    pattern.handedOn();
    surpluses.distrustDebts(since);
    lastHandOn = Math.max(lastHandOn, since);
    StackTotals known = takers == null ? new StackTotals(name.table.health) : takers;
    takers = known;
    if (account.handedOn().permits() == hold.left && !keepsTakers) {
      // Nothing else is out, so whatever was taken before has all come back.
      known.clear();
    }
    if (hold.join) {
      hold.stack(null);
    } else {
      known.add(hold.acquire(), hold.left, hold.call == HoldState.THREW, since);
    }
    if (hold.otherAcquire != null) {
      known.add(hold.otherAcquire, hold.left, hold.call == HoldState.THREW, since);
    }
    List<UnownedRelease> debts = account.debts();
    if (!debts.isEmpty() && debts.get(debts.size() - 1).time >= since && account.payDebts()) {
      pattern.returnedAnywhere();
    }
  }

  /** Keeps every acquiring site as a candidate for a leak: from now on some acquires go unseen. */
  void keepTakers() {
    keepsTakers = true;
  }

  /** A release on the hold's own thread returns up to this many of its permits. Says how many. */
  long takeBack(PermitHold hold, long wanted, @Nullable Place release, long now) {
    for (int i = 0; i < account.debts().size(); i++) {
      UnownedRelease debt = account.debts().get(i);
      if (debt.thread == hold.thread.id()
          && debt.time >= hold.since()
          && debt.otherRelease == null) {
        debt.otherRelease = release;
      }
    }
    long permits = account.takeBack(hold, wanted, now);
    countReturned(permits);
    return permits;
  }

  /**
   * A release that no hold of its own thread accounts for. Returns whether it is a routine one.
   *
   * @param odd see {@link StackTotal#odd}
   */
  boolean takeBackUnowned(UnownedRelease release, boolean odd) {
    countReturned(release.permits);
    Reach reach = pattern.reach();
    // A thread seldom has two permits from before an attach. One that keeps releasing is a worker.
    boolean older =
        release.preAttach
            && reach != Reach.ANYWHERE
            && account.debts().size() < PermitAccount.MOST_DEBTS
            && !owes(release.thread);
    boolean routine =
        release.call != null
            && name.releasers.add(
                    release.call,
                    release.permits,
                    !older && (odd || reach == Reach.IN_CALLER),
                    release.time)
                > ROUTINE;
    if (!older && (reach == Reach.IN_CALLER || account.handedOn().size() > 0)) {
      pattern.returnedAnywhere();
      account.payDebts();
      release.permits -= account.takeBackOldest(release.permits, Long.MAX_VALUE, release.time);
    }
    if (release.permits > 0) {
      account.owe(release);
    }
    if (release.permits > 0 && release.preAttach) {
      capacity.olderPermitReturned(release.time);
    }
    return routine && pattern.reach() == Reach.ANYWHERE;
  }

  /** Takes back permits that a slot has only counted, during the tick with this stamp. */
  void takeBackCounted(long permits, long stamp, long now) {
    countReturned(permits);
    long left = permits - account.takeBackOldest(permits, Long.MAX_VALUE, stamp);
    if (left > 0) {
      account.owe(new UnownedRelease(now, 0, null, left, false));
    }
  }

  private void countReturned(long permits) {
    returned += permits;
    capacity.count(-permits);
  }

  private boolean owes(long thread) {
    for (UnownedRelease debt : account.debts()) {
      if (debt.thread == thread) {
        return true;
      }
    }
    return false;
  }

  /**
   * A release with no known acquire may have come just before its permit was handed to another
   * thread. After half of {@code leak}, this pairs the two.
   */
  private void payStaleDebts(long before) {
    List<UnownedRelease> debts = account.debts();
    for (UnownedRelease debt : debts) {
      CallStack stack = debt.call == null || debt.time >= before ? null : debt.call.stack();
      if (stack != null) {
        // A debt that stays must not keep its stack's classes alive.
        stack.frames();
      }
    }
    if (!debts.isEmpty()
        && (debts.get(0).time < before || pattern.reach() == Reach.ANYWHERE)
        && account.payDebts()) {
      pattern.returnedAnywhere();
    }
  }

  /**
   * For the watchdog: pairs old releases with holds, and compares the account with the count.
   *
   * @param inSlots the holds that running calls keep in slots, which the account lacks
   * @param unseenSince from when there may be more of those
   */
  void review(
      long available, List<PermitHold> inSlots, long unseenSince, boolean mayBeSignal, long now) {
    long leak = name.stats.leakNanos;
    long since = unseenSince;
    for (PermitHold hold : inSlots) {
      since = Math.min(since, hold.since());
    }
    payStaleDebts(now - leak / 2);
    if (pattern.reach() == Reach.ANYWHERE) {
      account.offsetUnexplainedDebts(since);
    }
    surpluses.review(available, permits(inSlots), since, now, mayBeSignal);
    // A gap of a quarter of the leak period is too long for one between a busy service's calls.
    boolean resting = account.size() == 0 && now - lastUse > leak / 4;
    capacity.review(now, resting, pattern.reach() == Reach.ANYWHERE);
  }

  LimitReading read(Limit limit, long available, List<PermitHold> inSlots, boolean judged) {
    boolean idle = account.size() == 0 && inSlots.isEmpty();
    long used = Math.max(0, surpluses.ceiling() - available);
    long least = Math.max(0, Math.min(leastUsed, used));
    leastUsed = Long.MAX_VALUE;
    if (account.handedOn().size() == 0 && !keepsTakers) {
      takers = null;
    }
    boolean unknown = used > account.out() + permits(inSlots) || (available <= 0 && idle);
    PermitCounts counts =
        new PermitCounts(
            capacity.limit(),
            Math.max(available, 0),
            used,
            available <= 0 && judged ? 1 : 0,
            surpluses.excess(),
            capacity.isEstimate(),
            capacity.isPreAttach() && unknown);
    return new LimitReading(
        limit,
        name.stats,
        counts,
        judged,
        pattern.read(),
        least,
        returned,
        lastHandOn,
        idle ? List.of() : account.holders(inSlots),
        takers == null ? List.of() : takers.list(),
        surpluses.take());
  }

  private static long permits(List<PermitHold> holds) {
    long permits = 0;
    for (PermitHold hold : holds) {
      permits += hold.left;
    }
    return permits;
  }
}
