package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Terms;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds locks, monitors and permits that a running thread holds too long in somebody's way. */
public final class LongHolds implements Detector {
  /** How long a holder's stack is shown before another is taken. */
  private static final long FRESH = 2 * Clock.SECONDS;

  private static final int WAITERS_LOOKED_AT = 16;
  private static final int MOST_STACKS = 5;

  /** Holds of one name from one place. With no place, a hold's thread stands for it. */
  private record SiteKey(LockStats stats, Object place) {}

  /** The hold that most threads wait for, which is described for all of its shape. */
  private record SameSite(LockStats stats, Holder holder, List<Waiter> waiters, int count) {
    SameSite and(SameSite other) {
      SameSite worse = other.waiters.size() > waiters.size() ? other : this;
      return new SameSite(stats, worse.holder, worse.waiters, count + other.count);
    }
  }

  /**
   * When each hold was last in somebody's way. A lock's stays a finding until it ends. A permit may
   * be kept for good beside others that come and go, so its finding ends {@code leak} after that.
   */
  private Map<Holder.Id, Long> inTheWay = new HashMap<>();

  private final Places places;
  private final Clock clock;
  private final StackCache stacks;

  public LongHolds(Places places, Clock clock, StackCache stacks) {
    this.places = places;
    this.clock = clock;
    this.stacks = stacks;
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    List<Fault> faults = verdicts.standing;
    Collection<SameSite> overdue = overdue(graph, verdicts.slowWork, verdicts.deadlocked);
    look(overdue, graph.now());
    stacks.takeOf(overdue.stream().flatMap(holds -> shown(holds).stream()), Need.STALL);
    for (SameSite holds : overdue) {
      CallStack now = stackOf(holds);
      long age = clock.age(holds.holder.since(), graph.now());
      if (holds.holder.kind().hasPermits()) {
        if (now != null) {
          String work =
              "Thread \""
                  + holds.holder.threadName()
                  + "\" is still using it, and is now "
                  + whereabouts(holds, now, graph);
          faults.add(describePermit(holds, now, age, work));
        } else if (holds.holder.thread() == null) {
          faults.add(
              describePermit(
                  holds,
                  null,
                  age,
                  (holds.holder.isPipelines() ? "A reactive pipeline" : "An asynchronous request")
                      + " is still using it"));
        }
      } else if (!holds.holder.isOwned()) {
        faults.add(describeStamp(holds, now, age));
      } else if (now != null && !isLeftBehind(holds.holder, now)) {
        faults.add(describe(holds, now, age, whereabouts(holds, now, graph)));
      }
    }
  }

  /** A lock's waiters are behind one hold, and a limit's behind all of its holds. */
  private static Object obstacle(Holder holder) {
    return holder.kind().hasPermits() ? Objects.requireNonNullElse(holder.lock(), holder) : holder;
  }

  private Collection<SameSite> overdue(
      WaitGraph graph, List<Holder> permits, Set<ThreadState> deadlocked) {
    IdentityHashMap<Object, List<Waiter>> wanted = new IdentityHashMap<>();
    graph.wanted().forEach(holder -> wanted.put(obstacle(holder), List.of()));
    for (Resource lock : graph.contended()) {
      if (lock.limit() == null) {
        lock.holders().forEach(holder -> wanted.put(holder, lock.waiters()));
      } else {
        wanted.replace(lock.limit(), lock.waiters());
      }
    }
    Map<Holder.Id, Long> before = inTheWay;
    inTheWay = new HashMap<>();
    Map<SiteKey, SameSite> shapes = new LinkedHashMap<>();
    List<Holder> holders = new ArrayList<>(permits);
    graph.holders().stream().filter(holder -> !holder.kind().hasPermits()).forEach(holders::add);
    for (Holder holder : holders) {
      LockStats stats = holder.stats();
      ThreadState thread = holder.thread();
      if (stats == null
          || !stats.hasHolds()
          || clock.age(holder.since(), graph.now()) < stats.leakNanos
          || (holder.isOwned() && holder.threadHasEnded())
          || deadlocked.contains(thread)) {
        continue;
      }
      Holder.Id id = holder.id();
      List<Waiter> waiters = wanted.get(obstacle(holder));
      Long last = waiters != null ? Long.valueOf(graph.now()) : before.get(id);
      if (last != null && (!holder.kind().hasPermits() || graph.now() - last < stats.leakNanos)) {
        inTheWay.put(id, last);
        StackTraceElement site = Where.site(holder.place(), holder.stack());
        SiteKey shape = new SiteKey(stats, site != null ? site : Optional.ofNullable(thread));
        if (shapes.size() < Findings.MOST || shapes.containsKey(shape)) {
          shapes.merge(
              shape,
              new SameSite(stats, holder, waiters == null ? List.of() : waiters, 1),
              SameSite::and);
        }
      }
    }
    return shapes.values();
  }

  /** A first stack is evidence, without which the finding waits. A fresher one is a detail. */
  private void look(Collection<SameSite> overdue, long now) {
    stacks.take(overdue.stream().flatMap(one -> wanted(one, 0).stream()), Need.EVIDENCE);
    stacks.take(overdue.stream().flatMap(one -> wanted(one, now - FRESH).stream()), Need.DETAIL);
  }

  /** Null until the holder has been seen since its hold became overdue. */
  private @Nullable CallStack stackOf(SameSite holds) {
    return wanted(holds, 0).map(stacks::of).orElse(null);
  }

  private static Optional<Wanted> wanted(SameSite holds, long since) {
    return Optional.ofNullable(holds.holder.thread())
        .map(
            thread ->
                new Wanted(thread, Math.max(since, holds.holder.since() + holds.stats.leakNanos)));
  }

  /** A frame holds a monitor. If that is gone, the hold is one that an overflowed hook left. */
  private static boolean isLeftBehind(Holder holder, CallStack now) {
    Place place = holder.place();
    return holder.kind() == Kind.MONITOR
        && place != null
        && now.isWhole()
        && Where.acquireIn(now, place) == null;
  }

  private String whereabouts(SameSite holds, CallStack now, WaitGraph graph) {
    return Activity.doing(now, holds.holder.thread(), graph.holders()).words()
        + " in "
        + Where.of(places, null, now).line();
  }

  private Fault describe(SameSite holds, CallStack now, long nanos, String whereabouts) {
    Holder holder = holds.holder;
    Place place = holder.place();
    CallStack acquire =
        holder.stack() != null ? holder.stack() : place == null ? now : Where.acquireIn(now, place);

    String text =
        "Thread \""
            + holder.threadName()
            + "\" has held this lock for "
            + (holder.isRecorded() ? "" : "at least ")
            + Prose.duration(nanos)
            + ", and "
            + others(holds)
            + ". The holder is now "
            + whereabouts
            + (place == null
                ? ". Its acquire was not seen, so the site is where it is now. "
                : ". ")
            + advice(holder, now);
    return fault(holds, acquire, now, text);
  }

  private Fault describePermit(SameSite holds, @Nullable CallStack now, long nanos, String work) {
    Holder holder = holds.holder;
    int waiters = holds.waiters.size();
    Terms terms = holds.stats.terms();
    String text =
        "One "
            + terms.unit
            + ' '
            + terms.acquired
            + " here has been held for "
            + Prose.duration(nanos)
            + (waiters == 0
                ? ", and other callers have waited or been refused meanwhile"
                : ", and " + Prose.counted(waiters, "caller") + (waiters == 1 ? " waits" : " wait"))
            + ". "
            + work
            + ". Move the slow work to after it is "
            + terms.released
            + ", or give that work a timeout or a "
            + (holder.kind() == Kind.POOL ? "pool" : "limit")
            + " of its own."
            + LeakReports.ifAnonymous(holder);
    return fault(holds, holder.stack(), now, text);
  }

  /** Any thread may unlock a stamp, so the one that took it need not be there any more. */
  private Fault describeStamp(SameSite holds, @Nullable CallStack now, long nanos) {
    Holder holder = holds.holder;
    String taker =
        holder.isRecorded()
            ? "Thread \"" + holder.threadName() + "\" locked it. "
            : holder.place() != null
                ? "That call was not recorded, so the site is the line that locked it last. "
                : "That call was not seen. ";
    String text =
        "This StampedLock has been held for "
            + (holder.isRecorded() ? "" : "at least ")
            + Prose.duration(nanos)
            + ", and "
            + others(holds)
            + ". "
            + taker
            + "Look for a path that loses the stamp, or for slow work before its unlock.";
    return fault(holds, holder.stack(), now, text);
  }

  private static String others(SameSite holds) {
    int waiters = holds.waiters.size();
    return waiters == 0
        ? "another thread has wanted it meanwhile"
        : Prose.counted(waiters, "thread") + (waiters == 1 ? " waits" : " wait") + " for it";
  }

  private Fault fault(
      SameSite holds, @Nullable CallStack acquire, @Nullable CallStack now, String facts) {
    Holder holder = holds.holder;
    LockStats stats = holds.stats;
    String text =
        facts
            + " If such holds are normal, set "
            + LockOptions.line(stats.key, "leak", "10m")
            + ".";
    return new Fault(
        FindingType.LONG_HOLD,
        stats,
        Confidence.SUSPECTED,
        Fault.SiteProof.KNOWN_LINE,
        holds.count,
        Where.of(places, holder.place(), acquire),
        new Finding.Evidence(
            List.of(holder.threadName()),
            List.of(),
            List.of(),
            waitersStacks(holds),
            List.of(),
            Where.text(now),
            (int) holder.count()),
        holder.trace(),
        count -> text);
  }

  /** The different stacks of those who wait, commonest first. */
  private List<List<String>> waitersStacks(SameSite holds) {
    Map<List<String>, Long> counts = new LinkedHashMap<>();
    for (Waiter waiter : shown(holds)) {
      CallStack stack = stacks.of(waiter);
      if (stack != null) {
        counts.merge(Where.of(places, waiter.place(), stack).stack(), 1L, Long::sum);
      }
    }
    return counts.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(MOST_STACKS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static List<Waiter> shown(SameSite holds) {
    return holds.waiters.stream()
        .sorted(Comparator.comparingLong(Waiter::since))
        .limit(WAITERS_LOOKED_AT)
        .toList();
  }

  private static String advice(Holder holder, CallStack now) {
    Place place = holder.place();
    if (holder.kind() == Kind.MONITOR) {
      return "Move the slow work out of the synchronized code, or give it a timeout.";
    }
    return place != null
            && (now.isWhole() || (place.application && now.hasAllOfTheApplication()))
            && Where.acquireIn(now, place) == null
        ? "The method that locked has ended: look for a path that skips unlock(), or for slow work"
            + " in its caller."
        : "Move the slow work out of the lock, or look for a path that skips unlock().";
  }
}
