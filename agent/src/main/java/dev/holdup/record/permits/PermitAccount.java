package dev.holdup.record.permits;

import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.HoldStore;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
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
public final class PermitAccount extends HoldStore {
  /** Past this many holds, those that are handed on count with the newest. */
  static final int MOST_HOLDS = 16_384;

  /** How many holds a search goes through. */
  private static final int SEARCHED = 256;

  /** Past this many, a debt is added to the newest. */
  static final int MOST_DEBTS = 256;

  private final @Nullable HoldListener listener;
  private final HoldQueue inCall = new HoldQueue();
  private final HoldQueue handedOn = new HoldQueue();
  private final List<UnownedRelease> debts = new ArrayList<>();
  private long owed;

  /** Without a listener, the caller times each hold: see {@link #detach}. */
  public PermitAccount(@Nullable HoldListener listener) {
    this.listener = listener;
  }

  /** How many permits are out, as far as the hooks have seen. */
  public long out() {
    return inCall.permits() + handedOn.permits() - owed;
  }

  public int size() {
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

  @Override
  protected int extraEntries() {
    return size() + debts.size() - 2;
  }

  /** Returns false if there was no room, and the hold's permits count with the newest. */
  public boolean add(PermitHold hold) {
    PermitHold newest = hold.token == null ? handedOn.newest() : null;
    if (newest != null && (size() >= MOST_HOLDS || !haveRoom(true))) {
      handedOn.adjust(newest, hold.left);
      newest.calls += hold.calls;
      return false;
    }
    (hold.token == null ? handedOn : inCall).add(hold);
    grown();
    return true;
  }

  public @Nullable PermitHold oldestHandedOn() {
    return handedOn.oldest();
  }

  /** A hold that this thread has handed on, if one is near that end of the queue. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  public @Nullable PermitHold handedOnBy(@Nullable ThreadState thread, boolean newestFirst) {
    PermitHold hold = newestFirst ? handedOn.newest() : handedOn.oldest();
    for (int i = 0; hold != null && hold.thread != thread; i++) {
      hold = i >= SEARCHED ? null : newestFirst ? hold.older : hold.newer;
    }
    return hold;
  }

  /** Whether a hold that is handed on has exactly this many permits. */
  boolean hasHoldOf(long permits) {
    PermitHold hold = handedOn.oldest();
    for (int i = 0; hold != null && hold.left != permits; i++) {
      hold = i < SEARCHED ? hold.newer : null;
    }
    return hold != null;
  }

  /**
   * Takes back one permit of a hold that is handed on.
   *
   * @return the hold, if that was its last permit. The caller times and ends it
   */
  public @Nullable PermitHold detach(@Nullable PermitHold hold) {
    if (hold != null && hold.left > 1) {
      handedOn.adjust(hold, -1);
      return null;
    } else if (hold != null) {
      handedOn.remove(hold);
    }
    return hold;
  }

  /** Forgets the oldest holds, as far as the limit's own count at that time shows them ended. */
  public void trimTo(long count, long time) {
    long extra = out() - count;
    for (PermitHold hold = handedOn.newest();
        extra > 0 && hold != null && hold.since() >= time;
        hold = hold.older) {
      extra -= hold.left;
    }
    writeOff(extra);
  }

  /** The hold's call has ended, or will not return it. */
  @SuppressWarnings("ReferenceEquality") // Queues are identities.
  void handOn(PermitHold hold, HoldState how) {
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
      if (calls > 0 && time != 0 && listener != null) {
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
      grown();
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
   * Pairs leftover releases with holds, whichever came first. That is right where any release may
   * return any permit, because threads report their slots in no order.
   *
   * @param elsewhere see {@link #unexplainedDebt}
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
   * @param elsewhere when the oldest hold began that this account does not have yet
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
   * @param elsewhere holds that this account does not have yet
   */
  public List<Holder> holders(List<PermitHold> elsewhere) {
    List<PermitHold> all = new ArrayList<>(elsewhere);
    for (HoldQueue queue : List.of(inCall, handedOn)) {
      for (PermitHold hold = queue.oldest(); hold != null; hold = hold.newer) {
        all.add(hold);
      }
    }
    List<Holder> holders = new ArrayList<>(all.size());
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
        holders.add(Holder.of(hold, lock, left).as(hold.call, hold.otherAcquire == null));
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
