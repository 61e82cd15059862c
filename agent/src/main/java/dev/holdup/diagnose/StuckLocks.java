package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.config.LockOptions;
import dev.holdup.model.Confidence;
import dev.holdup.model.FindingType;
import dev.holdup.model.Kind;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Places;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds locks that are held too long in somebody's way, and locks whose holder has ended. */
final class StuckLocks {
  /** How long a holder's stack is shown before another is taken. */
  private static final long FRESH = 2 * Clock.SECONDS;

  private record HoldId(long thread, LockStats stats, long since) {}

  /** The holder's stack at some time. A hold that has one has been in somebody's way. */
  private record Sight(@Nullable CallStack stack, long time) {}

  private final Places places;
  private final Clock clock;
  private final ThreadStacks stacks;
  private Map<HoldId, Sight> sights = new HashMap<>();

  StuckLocks(Places places, Clock clock, ThreadStacks stacks) {
    this.places = places;
    this.clock = clock;
    this.stacks = stacks;
  }

  /** Adds the long holds, except those of threads that a deadlock accounts for. */
  void find(Scan scan, Set<ThreadState> deadlocked, List<Fault> faults) {
    IdentityHashMap<Holder, List<Waiter>> wanted = new IdentityHashMap<>();
    scan.wanted().forEach(holder -> wanted.put(holder, List.of()));
    for (ContendedLock lock : scan.contended()) {
      lock.holders().forEach(holder -> wanted.put(holder, lock.waiters()));
    }
    Map<HoldId, Sight> before = sights;
    sights = new HashMap<>();
    for (Holder holder : scan.holders()) {
      LockStats stats = holder.stats();
      ThreadState thread = holder.thread();
      List<Waiter> waiters = wanted.get(holder);
      if (stats == null || !stats.hasHolds() || holder.kind() == Kind.SEMAPHORE) {
        continue;
      }
      // Only the scan can tell an abandoned lock: by now a holder may have unlocked and ended.
      if (thread == null && holder.lock() != null && waiters != null && !waiters.isEmpty()) {
        faults.add(
            holder.place() == null ? abandonedUnseen(holder, waiters.get(0)) : abandoned(holder));
      }
      long age = clock.age(holder.since(), scan.now());
      if (thread == null
          || age < stats.leakNanos
          || thread.hasEnded()
          || deadlocked.contains(thread)) {
        continue;
      }
      HoldId id = new HoldId(thread.id(), stats, holder.since());
      Sight sight = before.get(id);
      if (sight != null || waiters != null) {
        if (sight == null || sight.stack == null || scan.now() - sight.time > FRESH) {
          CallStack stack = stacks.asEvidence(thread);
          sight = stack == null && sight != null ? sight : new Sight(stack, scan.now());
        }
        sights.put(id, sight);
        faults.add(longHold(holder, stats, sight.stack, waiters == null ? 0 : waiters.size(), age));
      }
    }
  }

  private Fault longHold(
      Holder holder, LockStats stats, @Nullable CallStack now, int waiters, long nanos) {
    Place place = holder.place();
    CallStack acquire =
        holder.stack() != null || now == null
            ? holder.stack()
            : place == null ? now : Where.acquireIn(now, place);
    String age = (holder.isRecorded() ? "" : "at least ") + Fault.duration(nanos);
    String others =
        waiters == 0
            ? "another thread has been turned away"
            : Fault.counted(waiters, "thread") + (waiters == 1 ? " waits" : " wait") + " for it";
    String position =
        now == null ? "" : " The holder is now in " + Where.of(places, null, now).site() + ".";
    String unseen =
        place == null
            ? " It was taken before the agent came, so the site is where the holder is."
            : "";
    String text =
        "Thread \""
            + holder.threadName()
            + "\" has held this lock for "
            + age
            + ", and "
            + others
            + "."
            + position
            + unseen
            + " Move slow work out of the lock, or look for a path that skips unlock(). If such holds are normal, set "
            + LockOptions.line(stats.key, "leak", "10m")
            + ".";
    return new Fault(
        FindingType.LONG_HOLD,
        stats,
        Confidence.SUSPECTED,
        Fault.Basis.KNOWN_LINE,
        1,
        Where.of(places, place, acquire),
        Fault.evidence(holder.threadName(), List.of(), Where.text(now), holder.count()),
        holder.trace(),
        count -> text);
  }

  Fault abandoned(Holder holder) {
    return lockLeak(
        holder,
        Where.of(places, holder.place(), holder.stack()),
        holder.place() == null
            ? " It was taken before the agent came."
            : " Put unlock() in a finally block.");
  }

  private Fault abandonedUnseen(Holder holder, Waiter waiter) {
    return lockLeak(
        holder,
        Where.of(places, waiter.place(), waiter.stack()),
        " It was taken before the agent came, so the site is where another thread waits for it.");
  }

  private static Fault lockLeak(Holder holder, Where where, String advice) {
    String text =
        "Thread \""
            + holder.threadName()
            + "\" ended while it held this lock, with a hold count of "
            + holder.count()
            + ". Nothing can unlock it now."
            + advice;
    return new Fault(
        FindingType.LOCK_LEAK,
        Objects.requireNonNull(holder.stats()),
        Confidence.CONFIRMED,
        Fault.Basis.KNOWN_LINE,
        1,
        where,
        Fault.evidence(holder.threadName(), List.of(), List.of(), holder.count()),
        null,
        count -> count == 1 ? text : text + " It has happened " + count + " times.");
  }
}
