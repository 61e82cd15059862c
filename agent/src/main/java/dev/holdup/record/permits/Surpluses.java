package dev.holdup.record.permits;

import dev.holdup.base.clock.Clock;
import dev.holdup.record.limit.ReturnPattern;
import dev.holdup.record.limit.Surplus;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds permits too many, by comparing a semaphore's account with its own count, which wins.
 *
 * <p>Two things prove a surplus. More permits are available than the limit. Or, where no permit has
 * ever outlived its call, a release matches no acquire (see {@link PermitAccount}). The second
 * names the line even if the semaphore is so busy that its count never passes the limit, and only
 * then is the line known. Otherwise the extra release has long since ended some other hold, and the
 * release that crosses the limit may be innocent.
 */
final class Surpluses {
  /** A difference must last this long: a call may be between the semaphore and its hook. */
  static final long LASTING = 100 * Clock.MILLIS;

  private static final int MOST_UNREPORTED = 16;

  private final SemaphoreName name;
  private final PermitAccount account;
  private final Capacity capacity;
  private long excess;

  /** The part of the excess that only an unexplained debt has shown, and not yet the count. */
  private long unverified;

  /**
   * Surplus permits that were counted and then withdrawn. If they return, they do not count twice.
   */
  private long counted;

  /** How many more permits the semaphore has had out than the account shows, and since when. */
  private long gap;

  private long gapSince;
  private List<Surplus> unreported = List.of();

  Surpluses(SemaphoreName name, PermitAccount account, Capacity capacity) {
    this.name = name;
    this.account = account;
    this.capacity = capacity;
  }

  long excess() {
    return excess;
  }

  /** How many permits exist. */
  long ceiling() {
    return capacity.limit() + excess;
  }

  /**
   * This many permits are available, or are about to be.
   *
   * @param routine see {@link Capacity#excuse}
   * @param mayBeSignal whether any number of permits is in order
   */
  void check(long available, long now, boolean routine, boolean mayBeSignal) {
    long before = ceiling();
    if (name.pattern.reach() == ReturnPattern.Reach.ANYWHERE && capacity.isGrowing(now)) {
      // Pairing by thread has turned out wrong, and may have kept holds that are over.
      account.writeOff(Math.max(0, account.out() - capacity.dropGuesses()));
    }
    capacity.see(available - excess, Math.max(0, account.out()), now);
    if (mayBeSignal) {
      capacity.resize(Math.max(0, available - ceiling()));
    }
    long over = Math.max(0, available - ceiling());
    over -= capacity.excuse(over, routine);
    forgive(Math.min(available, ceiling()) - before);
    unverified = Math.min(unverified, Math.max(0, ceiling() - available));
    boolean known = !name.pattern.everHandedOn();
    while (over > 0 && known && !account.debts().isEmpty()) {
      over -= blameOldestDebt(over);
    }
    if (over > 0) {
      forgive(over);
      add(new Surplus(over, null, null, name.releasers.list()));
    }
  }

  /**
   * For the watchdog: settles the releases that match no acquire, and corrects the account.
   *
   * @param elsewhere the permits that running calls hold in slots, which the account lacks
   * @param elsewhereSince when the oldest of those was taken
   */
  void review(long available, long elsewhere, long elsewhereSince, long now, boolean mayBeSignal) {
    UnownedRelease debt;
    while ((debt = account.unexplainedDebt(elsewhereSince)) != null) {
      // A call between the semaphore and its hook makes the two differ. So if they agree, no hook
      // was missed.
      boolean balanced = ceiling() - available == account.out() + elsewhere;
      if (debt.preAttach || mayBeSignal) {
        account.settleOldestDebt(debt.permits);
        capacity.olderPermitReturned(now);
      } else if (balanced && now - debt.time >= LASTING && !name.pattern.everHandedOn()) {
        unverified += blameOldestDebt(debt.permits);
      } else {
        break;
      }
    }
    check(available, now, name.pattern.reach() == ReturnPattern.Reach.ANYWHERE, mayBeSignal);
    followTheCount(ceiling() - available - account.out() - elsewhere, now);
  }

  private void followTheCount(long ahead, long now) {
    if (Long.signum(ahead) != Long.signum(gap)) {
      gap = ahead;
      gapSince = now;
      return;
    }
    gap = Math.abs(ahead) < Math.abs(gap) ? ahead : gap;
    if (gap == 0 || now - gapSince < LASTING) {
      return;
    }
    if (gap > 0) {
      // Permits are out that no hook saw taken, so a debt may be the return of another such.
      forgiveUpTo(gap, gapSince, true);
    } else if (capacity.isEstimate()) {
      capacity.resize(-gap);
    } else if (capacity.isPreAttach()) {
      // More exist than the stated limit, since before the agent came.
      add(new Surplus(-gap, null, null, List.of()));
    } else {
      account.writeOff(-gap);
    }
    gap = 0;
  }

  /**
   * Withdraws a surplus: a permit has outlived its call, so the unmatched release may be its
   * return.
   */
  void distrustDebts(long now) {
    if (unverified > 0) {
      account.owe(new UnownedRelease(now, 0, null, unverified, false));
      add(new Surplus(-unverified, null, null, List.of()));
      unverified = 0;
    }
  }

  private long blameOldestDebt(long most) {
    UnownedRelease debt = account.debts().get(0);
    long permits = account.settleOldestDebt(most);
    add(
        debt.lineKnown
            ? new Surplus(permits, debt.call, debt.otherRelease, List.of())
            : new Surplus(permits, null, null, name.releasers.list()));
    return permits;
  }

  /** Drops the unmatched releases that a raised limit or a known surplus has explained. */
  private void forgive(long permits) {
    forgiveUpTo(Math.min(permits, -account.out()), Long.MAX_VALUE, false);
  }

  private void forgiveUpTo(long permits, long time, boolean sparePreAttach) {
    List<UnownedRelease> debts = account.debts();
    long left = permits;
    while (left > 0
        && !debts.isEmpty()
        && debts.get(0).time <= time
        && !(sparePreAttach && debts.get(0).preAttach)) {
      left -= account.settleOldestDebt(left);
    }
  }

  private void add(Surplus surplus) {
    excess += surplus.permits();
    long fresh = Math.max(0, surplus.permits() - counted);
    counted += fresh - surplus.permits();
    name.stats.unmatched.addAndGet(fresh);
    List<Surplus> all = unreported.isEmpty() ? new ArrayList<>() : unreported;
    unreported = all;
    if (all.size() < MOST_UNREPORTED) {
      all.add(surplus);
    } else {
      Surplus last = all.get(MOST_UNREPORTED - 1);
      long permits = last.permits() + surplus.permits();
      all.set(
          MOST_UNREPORTED - 1,
          new Surplus(permits, last.release(), last.otherRelease(), surplus.suspects()));
    }
  }

  /** What has appeared since this was last asked. */
  List<Surplus> take() {
    List<Surplus> all = unreported;
    unreported = List.of();
    return all;
  }
}
