package dev.holdup.permits;

import dev.holdup.state.Holder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which of one limit's permits are out. It reads no clock, takes no lock and looks at no thread.
 *
 * <p>A permit is <em>in a call</em> while the method that took it is running: then its thread, its
 * line and its age are known. It is <em>handed on</em> once that method has ended without returning
 * it: then it is only one of so many, and any outside release may be its return. Such releases end
 * the oldest hold, which makes every hold as young as it can be.
 *
 * <p>An outside release that finds nothing handed on is a <em>debt</em> against the holds that are
 * open at that moment. A call that ends with its permit still out pays it: its task was quicker
 * than its return. If all those holds come back by other ways, the debt is <em>unexplained</em>.
 */
final class PermitAccount {
  /** Past this many, a debt is added to the newest. */
  static final int MOST_DEBTS = 256;

  private final HoldListener listener;
  private final HoldQueue inCall = new HoldQueue();
  private final HoldQueue handedOn = new HoldQueue();
  private final List<UnownedRelease> debts = new ArrayList<>();
  private long owed;

  PermitAccount(HoldListener listener) {
    this.listener = listener;
  }

  /** The permits that are out by these books. */
  long out() {
    return inCall.permits() + handedOn.permits() - owed;
  }

  int size() {
    return inCall.size() + handedOn.size();
  }

  @Nullable PermitHold newest() {
    return inCall.size() > 0 ? inCall.newest() : handedOn.newest();
  }

  HoldQueue handedOn() {
    return handedOn;
  }

  List<UnownedRelease> debts() {
    return debts;
  }

  void add(PermitHold hold) {
    (hold.token == null ? handedOn : inCall).add(hold);
  }

  /** Counts a hold with the newest that is handed on, for books that are full. */
  boolean merge(PermitHold hold) {
    PermitHold newest = handedOn.newest();
    if (newest != null) {
      handedOn.adjust(newest, hold.left);
      newest.calls += hold.calls;
    }
    return newest != null;
  }

  /** The hold's call has ended, or will not return it. */
  @SuppressWarnings("ReferenceEquality") // Queues are identities.
  void handOn(PermitHold hold, CallState how) {
    hold.token = null;
    hold.call = how;
    if (hold.queue == inCall) {
      inCall.remove(hold);
      handedOn.add(hold);
    }
  }

  /** Takes back up to this many of a hold's permits, and returns how many it had. */
  long takeBack(PermitHold hold, long wanted, long time) {
    HoldQueue queue = hold.queue;
    if (queue == null) {
      return 0;
    }
    long permits = Math.min(wanted, hold.left);
    queue.adjust(hold, -permits);
    if (hold.left == 0) {
      queue.remove(hold);
    }
    try {
      long calls = hold.takeCallsOver();
      if (calls > 0 && time != 0) {
        listener.ended(hold, calls, time);
      }
    } finally {
      if (hold.left == 0) {
        hold.end();
      }
    }
    return permits;
  }

  /** Takes back handed-on permits that began by then, oldest first. Returns how many there were. */
  long takeBackOldest(long wanted, long begunBy, long time) {
    return takeBackOldest(handedOn, wanted, begunBy, time);
  }

  private long takeBackOldest(HoldQueue queue, long wanted, long begunBy, long time) {
    long left = wanted;
    PermitHold oldest;
    while (left > 0 && (oldest = queue.oldest()) != null && oldest.since() <= begunBy) {
      left -= takeBack(oldest, left, time);
    }
    return wanted - left;
  }

  /**
   * Forgets permits that the limit's own count shows not to be out: a hook missed their release.
   */
  void writeOff(long permits) {
    long left = permits - takeBackOldest(handedOn, permits, Long.MAX_VALUE, 0);
    takeBackOldest(inCall, left, Long.MAX_VALUE, 0);
  }

  void owe(UnownedRelease debt) {
    owed += debt.permits;
    if (debts.size() < MOST_DEBTS) {
      debts.add(debt);
    } else {
      debts.get(MOST_DEBTS - 1).permits += debt.permits;
    }
  }

  /** Pays debts with the handed-on permits that were out at their time. Returns whether any was. */
  boolean payDebts() {
    long before = owed;
    for (int i = 0; i < debts.size() && handedOn.size() > 0; i++) {
      UnownedRelease debt = debts.get(i);
      long paid = takeBackOldest(debt.permits, debt.time, debt.time);
      debt.permits -= paid;
      owed -= paid;
      if (debt.permits == 0) {
        debts.remove(i--);
      }
    }
    return owed < before;
  }

  /**
   * Where any release may return any permit, a debt and a hold cancel out whichever came first:
   * threads bring their counts to the books in no order. See {@link #unexplainedDebt}.
   */
  void offsetUnexplainedDebts(long elsewhere) {
    UnownedRelease debt;
    while (handedOn.size() > 0 && (debt = unexplainedDebt(elsewhere)) != null && !debt.preAttach) {
      settleOldestDebt(takeBackOldest(handedOn, debt.permits, Long.MAX_VALUE, 0));
    }
  }

  /** Takes up to this many permits off the oldest debt, which must exist. Returns how many. */
  long settleOldestDebt(long most) {
    UnownedRelease debt = debts.get(0);
    long permits = Math.min(most, debt.permits);
    debt.permits -= permits;
    owed -= permits;
    if (debt.permits == 0) {
      debts.remove(0);
    }
    return permits;
  }

  /**
   * The oldest debt, if every hold that was open at its time has since come back by another way.
   *
   * @param elsewhere when the oldest hold began that these books do not have yet
   */
  @Nullable UnownedRelease unexplainedDebt(long elsewhere) {
    long oldest = Math.min(elsewhere, Math.min(since(inCall), since(handedOn)));
    return !debts.isEmpty() && debts.get(0).time < oldest ? debts.get(0) : null;
  }

  private static long since(HoldQueue queue) {
    PermitHold oldest = queue.oldest();
    return oldest == null ? Long.MAX_VALUE : oldest.since();
  }

  /**
   * The holds, oldest first, less the oldest ones that debts may have ended.
   *
   * @param elsewhere holds that these books do not have yet
   */
  List<PermitHolder> holders(List<PermitHold> elsewhere) {
    List<PermitHold> all = new ArrayList<>(elsewhere);
    for (HoldQueue queue : List.of(inCall, handedOn)) {
      for (PermitHold hold = queue.oldest(); hold != null; hold = hold.newer) {
        all.add(hold);
      }
    }
    List<PermitHolder> holders = new ArrayList<>(all.size());
    Iterator<UnownedRelease> unpaid = debts.iterator();
    UnownedRelease debt = null;
    long due = 0;
    for (PermitHold hold : oldestFirst(all)) {
      long left = hold.left;
      while (left > 0 && (due > 0 || unpaid.hasNext())) {
        if (debt == null || due == 0) {
          debt = unpaid.next();
          due = debt.permits;
        }
        long part = debt.time >= hold.since() ? Math.min(left, due) : 0;
        due = part == 0 ? 0 : due - part;
        left -= part;
      }
      Object lock = hold.lock();
      if (left > 0 && lock != null && !hold.join) {
        holders.add(new PermitHolder(Holder.of(hold, lock, left), hold.call, hold.rival == null));
      }
    }
    return holders;
  }

  /** Reads each age once: its thread may restart a hold meanwhile, and a sort would throw. */
  private static List<PermitHold> oldestFirst(List<PermitHold> holds) {
    return holds.stream()
        .map(hold -> Map.entry(hold.since(), hold))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }
}
