package dev.holdup.record.permits;

import dev.holdup.base.clock.Clock;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Slot;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.state.site.Places;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Slot}s of one hot semaphore: hands them out, and brings what they have counted into
 * the account. The semaphore's monitor guards it.
 */
final class Slots {
  private static final int MOST = 512;

  /** A slot that has not been used for this long is shut, and after as long again withdrawn. */
  private static final long IDLE = 500 * Clock.MILLIS;

  /** A slot, and how much of each of its counters the account has. */
  private static final class Entry {
    final Slot slot;

    /** Null if the slot is shared. */
    final @Nullable ThreadState owner;

    boolean counted;
    long calls;
    long takes;
    long taken;
    long returned;
    long lastUse;

    /** Its acquisition that is in a call, once somebody has asked about it. */
    @Nullable PermitHold open;

    Entry(Slot slot, @Nullable ThreadState owner) {
      this.slot = slot;
      this.owner = owner;
    }

    /** A borrower is read twice: it may have given the slot back just before its end. */
    @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
    boolean isAbandoned() {
      Thread borrower = slot.borrower();
      return owner != null
          ? owner.hasEnded()
          : borrower != null && !borrower.isAlive() && slot.borrower() == borrower;
    }
  }

  private final SemaphoreLimit semaphore;
  private final SemaphoreAccount accounting;
  private final Places places;
  private final ThreadTable threads;
  private final Map<Slot, Entry> entries = new HashMap<>();

  /** The tick in which a slot was last told to count, or zero if none is counting. */
  private long counting;

  /** The fewest permits that a release has found available since the last review. */
  private long leastAvailable = Long.MAX_VALUE;

  /** The last sample that was handed on. It is timed exactly, so nothing counts while it is out. */
  private @Nullable PermitHold sample;

  Slots(SemaphoreLimit semaphore, SemaphoreAccount accounting, Places places, ThreadTable threads) {
    this.semaphore = semaphore;
    this.accounting = accounting;
    this.places = places;
    this.threads = threads;
    accounting.keepTakers();
  }

  /**
   * After a call at this site that the recorder dealt with: lets the thread's next ones skip it.
   *
   * @param shared whether a thread that has no slot is to borrow one, and not to get its own
   */
  void arm(ThreadState thread, Object sync, int site, boolean shared, long now) {
    Slot slot = Slot.of(sync);
    slot = slot == null && shared ? Slot.find(sync, true) : slot;
    if (slot == null && (shared || !isFull()) && Slot.hasRoom(sync, shared)) {
      slot = new Slot(sync, shared);
      if (slot.publish()) {
        entries.put(slot, new Entry(slot, shared ? null : thread));
      }
    }
    Entry entry = entries.get(slot);
    if (slot == null || entry == null) {
      return;
    }
    if (!slot.shared) {
      armToHandOn(entry, site);
    }
    entry.lastUse = now;
    slot.ceiling = accounting.surpluses.ceiling();
    slot.floor = floor();
    slot.halvings = semaphore.stats().sampler.halvings();
  }

  private long floor() {
    return Math.min(leastAvailable, accounting.surpluses.ceiling() - semaphore.demand.peak());
  }

  /** A level that is over before the account can confirm it must not slow every release. */
  void seeAvailable(long available) {
    leastAvailable = Math.min(leastAvailable, available);
  }

  private void armToHandOn(Entry entry, int site) {
    Slot slot = entry.slot;
    Reach reach = semaphore.name.pattern.reach();
    entry.counted = reach == Reach.ANYWHERE && (sample == null || sample.isOver());
    counting = entry.counted && counting == 0 ? Hooks.tick : counting;
    slot.mode = entry.counted ? Slot.COUNTED : reach == Reach.IN_CALLER ? Slot.PAIRED : Slot.OFF;
    slot.knownSites |= site < 0 ? 0 : 1L << site;
    slot.stamp = Hooks.tick;
  }

  /**
   * For the slot's own thread, before the recorder deals with a call: empties it into the account.
   */
  void spill(Slot slot, long now) {
    Entry entry = entries.get(slot);
    if (entry == null) {
      return;
    }
    if (counting != 0 && counting != Hooks.tick) {
      stopCounting(now);
    }
    PermitHold handedOn = collectTaken(entry, slot.permitsReturned);
    collectReturned(entry, slot.permitsReturned, now);
    PermitHold inCall = open(entry);
    slot.callStamp = 0;
    slot.permitsTaken = 0;
    slot.permitsReturned = 0;
    entry.taken = 0;
    entry.returned = 0;
    entry.open = null;
    if (handedOn != null && !entry.counted) {
      handedOn.thread.holds.add(handedOn);
    }
    if (inCall != null) {
      accounting.add(inCall);
      inCall.thread.holds.add(inCall);
    }
  }

  /** A sample is about to be handed on, behind everything that was taken before it. */
  void sampled(PermitHold hold, long now) {
    sample = hold;
    if (counting != 0) {
      stopCounting(now);
    }
  }

  /**
   * Releases are read first and accounted for last, so that each finds the acquire that it ends.
   */
  private void stopCounting(long now) {
    counting = 0;
    List<Entry> all = new ArrayList<>(entries.values());
    long[] returned = new long[all.size()];
    for (int i = 0; i < returned.length; i++) {
      Slot slot = all.get(i).slot;
      slot.mode = all.get(i).counted ? Slot.OFF : slot.mode;
      returned[i] = slot.permitsReturned;
    }
    for (int i = 0; i < returned.length; i++) {
      if (all.get(i).counted) {
        collectTaken(all.get(i), returned[i]);
      }
    }
    for (int i = 0; i < returned.length; i++) {
      if (all.get(i).counted) {
        collectReturned(all.get(i), returned[i], now);
      }
    }
  }

  private @Nullable PermitHold collectTaken(Entry entry, long returned) {
    Slot slot = entry.slot;
    long calls = slot.calls;
    long takes = slot.takes;
    long taken = slot.permitsTaken;
    long fresh = takes - entry.takes;
    semaphore.stats().acquisitions.add(calls - entry.calls + fresh);
    entry.calls = calls;
    entry.takes = takes;
    long pairs = entry.counted ? 0 : Math.min(taken - entry.taken, returned - entry.returned);
    long permits = taken - entry.taken - pairs;
    entry.taken = taken;
    entry.returned += pairs;
    if (permits <= 0) {
      return null;
    }
    PermitHold hold = hold(entry, slot.takeSite, slot.stamp, permits, null);
    if (hold == null) {
      return null;
    }
    hold.calls = entry.counted ? Math.max(1, fresh) : 1;
    return accounting.add(hold) ? hold : null;
  }

  private void collectReturned(Entry entry, long returned, long now) {
    if (returned > entry.returned) {
      accounting.takeBackCounted(returned - entry.returned, entry.slot.stamp, now);
      entry.returned = returned;
    }
  }

  private @Nullable PermitHold open(Entry entry) {
    Slot slot = entry.slot;
    long stamp = slot.callStamp;
    PermitHold known = entry.open;
    if (stamp == 0 || known == null || known.stamp != stamp || known.left != slot.callPermits) {
      entry.open = stamp == 0 ? null : hold(entry, slot.callSite, stamp, slot.callPermits, slot);
    }
    return entry.open;
  }

  /** Null if a shared slot has just been given back, or there is no room for its borrower. */
  private @Nullable PermitHold hold(
      Entry entry, int site, long stamp, long permits, @Nullable Slot token) {
    Thread borrower = entry.slot.borrower();
    ThreadState thread = borrower == null ? entry.owner : threads.of(borrower);
    return thread == null
        ? null
        : new PermitHold(
            new Hold.Start(thread, semaphore, semaphore.stats(), places.get(site), stamp, 0),
            permits,
            token);
  }

  /** The acquisitions that are in a call and in a slot, and too old to leave it unnoticed. */
  List<PermitHold> inCall() {
    List<PermitHold> holds = new ArrayList<>();
    for (Entry entry : entries.values()) {
      PermitHold hold = entry.slot.callStamp == Hooks.tick ? null : open(entry);
      if (hold != null && hold.stamp != Hooks.tick) {
        holds.add(hold);
      }
    }
    return holds;
  }

  /** The permits that the slots have taken and the account lacks, less those that they returned. */
  long out() {
    long permits = 0;
    for (Entry entry : entries.values()) {
      Slot slot = entry.slot;
      permits += slot.callStamp == 0 ? 0 : slot.callPermits;
      permits += (slot.permitsTaken - entry.taken) - (slot.permitsReturned - entry.returned);
    }
    return permits;
  }

  boolean isFull() {
    return entries.size() >= MOST;
  }

  /** Sends every acquisition to the recorder, until a thread is given its slot again. */
  void shut() {
    for (Slot slot : entries.keySet()) {
      slot.halvings = 0;
      slot.mode = Slot.OFF;
    }
  }

  void lowerCeilings() {
    for (Slot slot : entries.keySet()) {
      slot.ceiling = Math.min(slot.ceiling, accounting.surpluses.ceiling());
    }
  }

  /** For the watchdog: brings into the account whatever can be taken from the slots. */
  void collect(long now) {
    for (Entry entry : entries.values()) {
      Slot slot = entry.slot;
      entry.lastUse = slot.calls != entry.calls || slot.takes != entry.takes ? now : entry.lastUse;
    }
    stopCounting(now);
    for (Entry entry : entries.values()) {
      if (!entry.counted) {
        collectPaired(entry, now);
      }
    }
  }

  /** The same, and retires the slots that are not needed. */
  void review(long now) {
    leastAvailable = Long.MAX_VALUE;
    int halvings = semaphore.stats().sampler.halvings();
    List<Entry> retired = new ArrayList<>();
    for (Entry entry : entries.values()) {
      Slot slot = entry.slot;
      boolean unused = slot.halvings == 0 && now - entry.lastUse > 2 * IDLE && slot.callStamp == 0;
      if (unused || (entry.isAbandoned() && slot.stamp != Hooks.tick)) {
        retired.add(entry);
      }
    }
    collect(now);
    for (Entry entry : entries.values()) {
      Slot slot = entry.slot;
      slot.halvings = now - entry.lastUse > IDLE ? 0 : Math.min(slot.halvings, halvings);
      slot.floor = floor();
    }
    for (Entry entry : retired) {
      entry.slot.withdraw();
      entries.remove(entry.slot);
    }
  }

  void withdrawAll(long now) {
    collect(now);
    for (Slot slot : entries.keySet()) {
      slot.withdraw();
    }
  }

  /**
   * An acquisition of this tick stays where it is, since its thread may yet return it unnoticed.
   */
  private void collectPaired(Entry entry, long now) {
    Slot slot = entry.slot;
    long returned = slot.permitsReturned;
    if (slot.stamp != Hooks.tick) {
      slot.mode = Slot.OFF;
      collectTaken(entry, returned);
      collectReturned(entry, returned, now);
    } else {
      long calls = slot.calls;
      long takes = slot.takes;
      semaphore.stats().acquisitions.add(calls - entry.calls + takes - entry.takes);
      entry.calls = calls;
      entry.takes = takes;
    }
  }
}
