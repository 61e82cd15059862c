package dev.holdup.follow;

import dev.holdup.adapters.Futures;
import dev.holdup.adapters.VirtualThreads;
import dev.holdup.clock.Clock;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.model.Budget;
import dev.holdup.model.Kind;
import dev.holdup.observe.AllThreads;
import dev.holdup.observe.BusyExecutor;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Effort;
import dev.holdup.observe.Need;
import dev.holdup.observe.RecentStacks;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.PermitCounts;
import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import dev.holdup.stats.LockStats;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts from the threads that others wait for, and goes on to whatever those wait for in turn. A
 * thread that is in nobody's way costs nothing but its part in the {@link Census}.
 */
public final class Follower {
  private static final int MOST_FOLLOWED = Budget.FOLLOWED_THREADS.entries();

  /** A guess goes through all threads of the attach, so a pass makes only so many. */
  private static final int MOST_GUESSES = 32;

  private static final long BETWEEN_QUIET_PASSES = 5 * Clock.SECONDS;

  private final Recording recording;
  private final RecentStacks recent;
  private final AllThreads threads = new AllThreads();
  private final VirtualThreads virtual = new VirtualThreads();
  private final Futures futures = new Futures();
  private final ClassInits classInits;
  private final Carriers carriers;
  private final EarlierThreads earlier;

  /** A wait, and the identity hash of what it is for. */
  private record Seen(int object, Wait pending) {}

  private Map<ThreadState, Seen> seen = Map.of();
  private long nextQuietPass;

  public Follower(
      Recording recording, ThreadStacks stacks, RecentStacks recent, LoadedClasses classes) {
    this.recording = recording;
    this.recent = recent;
    classInits = new ClassInits(recording, stacks, recent, classes);
    carriers = new Carriers(recording, threads, virtual);
    earlier = new EarlierThreads(recording, recent);
  }

  /** At an attach, before any class is rewritten. */
  public void discover() {
    earlier.discover(threads);
    classInits.find(new Census(threads), recording.clock.now(), (thread, target) -> {});
  }

  /** While nobody is known to wait, a pass that nobody has asked for is made only now and then. */
  public Followed follow(Scan scan, Effort effort) {
    if (effort != Effort.CENSUS && scan.now() < nextQuietPass && seen.isEmpty() && scan.isQuiet()) {
      return Followed.NOTHING;
    }
    nextQuietPass = scan.now() + BETWEEN_QUIET_PASSES;
    return new Pass(scan).run();
  }

  private final class Pass {
    private final Scan scan;
    private final Census census = new Census(threads);
    private final Joins joins = new Joins(census, threads, virtual);
    private final Tasks tasks;
    private final Map<ThreadState, Seen> before = seen;
    private final Followed found = new Followed(new HashMap<>(), new HashMap<>(), new HashMap<>());
    private final Set<ThreadState> met = new HashSet<>();
    private final Deque<ThreadState> next = new ArrayDeque<>();
    private int guesses;

    Pass(Scan scan) {
      this.scan = scan;
      tasks = new Tasks(recording, futures, scan.executors());
    }

    Followed run() {
      seen = new HashMap<>();
      classInits.find(census, scan.now(), this::addStanding);
      carriers.find(census, this::addStanding);
      scan.contended().forEach(this::startAt);
      for (BusyExecutor executor : scan.executors()) {
        if (executor.load().queued() > 0 || executor.stats().refusals.length(scan.now()) > 0) {
          add(found.workers(), executor.stats(), tasks.workers(executor));
        }
      }
      for (Holder holder : scan.holders()) {
        LockStats stats = holder.stats();
        meet(stats != null && stats.refusals.length(scan.now()) > 0 ? holder.thread() : null);
      }
      // A cycle of joins or futures may have no lock in it, and hold nobody else up.
      census.joined.forEach(this::meet);
      census.awaiting.forEach(this::startAt);
      while (!next.isEmpty()) {
        follow(next.remove());
      }
      return found;
    }

    private void startAt(ContendedLock lock) {
      lock.holders().forEach(holder -> meet(holder.thread()));
      LockStats stats = lock.stats();
      if (stats == null) {
        return;
      }
      PermitCounts permits = scan.permits().get(stats);
      if (permits != null && permits.holdersUnknown() && guesses++ < MOST_GUESSES) {
        add(found.likelyHolders(), stats, earlier.likelyHolders(lock, scan.now()));
      } else if (lock.limit() == null && lock.holders().isEmpty()) {
        queueBehindHeir(lock, stats);
      }
    }

    private void startAt(Thread awaiting) {
      if (LockSupport.getBlocker(awaiting) instanceof FutureTask<?> task) {
        meet(futures.runner(task));
      } else if (recording.adapters.asyncTasks.of(awaiting) != null) {
        meet(awaiting);
      }
    }

    /** A free lock wakes only its first waiter, and the others wait until that one has run. */
    private void queueBehindHeir(ContendedLock lock, LockStats stats) {
      List<ThreadState> heirs =
          lock.waiters().stream()
              .filter(waiter -> waiter.kind() != Kind.MONITOR && !waiter.timed())
              .map(Waiter::thread)
              .filter(found.awaits()::containsKey)
              .toList();
      Target target = new Target(stats, Reason.NEXT_IN_LINE, heirs, Tie.FIRM, 0);
      for (Waiter waiter : heirs.isEmpty() ? List.<Waiter>of() : lock.waiters()) {
        if (!waiter.timed()) {
          found.awaits().putIfAbsent(waiter.thread(), new Await(waiter, target));
        }
      }
    }

    private void add(
        Map<LockStats, List<ThreadState>> byName, LockStats stats, List<ThreadState> more) {
      byName.computeIfAbsent(stats, any -> new ArrayList<>()).addAll(more);
      more.forEach(this::meet);
    }

    private void meet(@Nullable Thread thread) {
      meet(thread != null && AllThreads.isWaiting(thread) ? recording.threads.of(thread) : null);
    }

    private void meet(@Nullable ThreadState thread) {
      if (thread != null && met.size() < MOST_FOLLOWED && met.add(thread)) {
        next.add(thread);
      }
    }

    private void follow(ThreadState state) {
      Thread thread = state.get();
      if (thread == null || !AllThreads.isWaiting(thread) || state.borrowing() != null) {
        return;
      }
      Object blocker = LockSupport.getBlocker(thread);
      if (blocker instanceof FutureTask || (blocker != null && Futures.isSignaller(blocker))) {
        Target target = tasks.target(blocker);
        target = target != null || blocker instanceof FutureTask ? target : guess(state);
        if (target != null) {
          add(state, pending(state, blocker, target.stats().kind), target);
        }
      } else {
        Thread joined = blocker == null ? joins.byMonitor(thread) : joins.byBlocker(blocker);
        if (joined != null) {
          addJoin(state, joined, blocker != null);
        }
      }
    }

    private @Nullable Target guess(ThreadState waiter) {
      List<ThreadState> runners =
          earlier.had(waiter) && guesses++ < MOST_GUESSES
              ? earlier.likelyRunners(waiter, scan.now())
              : List.of();
      return runners.isEmpty() ? null : tasks.runBy(runners, Tie.GUESSED);
    }

    private void addJoin(ThreadState state, Thread joined, boolean proven) {
      Wait wait = pending(state, joined, Kind.THREAD);
      RecentStacks.Wanted wanted = new RecentStacks.Wanted(state, wait.since, true);
      if (!proven && wait.stack() == null) {
        recent.take(Stream.of(wanted), Need.EVIDENCE);
        wait.stack(recent.of(wanted));
      }
      CallStack stack = wait.stack();
      ThreadState other = recording.threads.of(joined);
      if (other != null && (proven || (stack != null && Joins.isJoin(stack)))) {
        LockStats stats = recording.stats.named("Thread.join", Kind.THREAD);
        add(state, wait, new Target(stats, Reason.JOIN, List.of(other), Tie.FIRM, 0));
      }
    }

    /** For a thread that is not parked, and yet cannot run. */
    private void addStanding(Thread thread, Target target) {
      ThreadState state = seen.size() < MOST_FOLLOWED / 2 ? recording.threads.of(thread) : null;
      if (state != null) {
        add(state, pending(state, target.stats(), target.stats().kind), target);
      }
    }

    private void add(ThreadState state, Wait wait, Target target) {
      found.awaits().put(state, new Await(Waiter.of(state, wait, target.stats(), null), target));
      // An executor's threads have been met already.
      if (target.reason() != Reason.TASK_QUEUED) {
        target.holders().forEach(this::meet);
      }
    }

    /** The wait of the last pass, if that was for the same object. */
    private Wait pending(ThreadState state, Object object, Kind kind) {
      int hash = System.identityHashCode(object);
      Thread thread = state.get();
      boolean timed = thread != null && ThreadInternals.state(thread) == Thread.State.TIMED_WAITING;
      Seen known = before.get(state);
      if (known == null || known.object != hash || known.pending.request.timed() != timed) {
        known = new Seen(hash, new Wait(new Wait.Request(null, kind, 1, timed), scan.now()));
      }
      seen.put(state, known);
      return known.pending;
    }
  }
}
