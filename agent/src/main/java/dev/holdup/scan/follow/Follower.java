package dev.holdup.scan.follow;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.jdk.AsyncTasks;
import dev.holdup.libraries.jdk.ForkJoinPools;
import dev.holdup.libraries.jdk.Futures;
import dev.holdup.libraries.jdk.VirtualThreads;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.BusyExecutor;
import dev.holdup.scan.source.Effort;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts from the threads that others wait for, and goes on to whatever those wait for in turn. A
 * thread that is in nobody's way costs nothing but its part in the {@link PlatformThreads}.
 */
public final class Follower implements GraphSource {
  private static final int MOST_FOLLOWED = Budget.FOLLOWED_THREADS.entries();

  /** A guess goes through all threads of the attach, so a pass makes only so many. */
  private static final int MOST_GUESSES = 32;

  private static final long BETWEEN_QUIET_PASSES = 5 * Clock.SECONDS;

  private final ThreadTable states;
  private final StatsTable table;
  private final AsyncTasks asyncTasks;
  private final StackCache stackCache;
  private final AllThreads threads = new AllThreads();
  private final VirtualThreads virtual = new VirtualThreads();
  private final Futures futures = new Futures();
  private final ForkJoinPools forkJoinPools = new ForkJoinPools();
  private final ClassInits classInits;
  private final Carriers carriers;
  private final WorkerStacks workerStacks;
  private final EarlierThreads earlier;

  /** A wait, and the identity hash of what it is for. */
  private record FollowedWait(int object, Wait pending) {}

  private Map<ThreadState, FollowedWait> seen = Map.of();
  private long nextQuietPass;

  public Follower(
      ThreadTable states,
      StatsTable table,
      AsyncTasks asyncTasks,
      Clock clock,
      ThreadStacks stacks,
      StackCache stackCache,
      LoadedClasses classes) {
    this.states = states;
    this.table = table;
    this.asyncTasks = asyncTasks;
    this.stackCache = stackCache;
    classInits = new ClassInits(states, table, clock, stacks, stackCache, classes);
    carriers = new Carriers(states, table, threads, virtual);
    workerStacks = new WorkerStacks(stackCache, clock);
    earlier = new EarlierThreads(asyncTasks, stackCache);
  }

  /** At an attach, before any class is rewritten. */
  public void discover(List<Captured> captured, long now) {
    earlier.discover(captured);
    classInits.find(new PlatformThreads(threads), now, (thread, target) -> {});
  }

  /** While nobody is known to wait, a pass that nobody has asked for is made only now and then. */
  @Override
  public void addTo(GraphDraft graph) {
    boolean due = graph.effort == Effort.CENSUS || graph.now >= nextQuietPass || !seen.isEmpty();
    if (!graph.isGlance() && (due || !graph.isQuiet())) {
      nextQuietPass = graph.now + BETWEEN_QUIET_PASSES;
      new Pass(graph).run();
    }
  }

  private final class Pass {
    private final GraphDraft graph;
    private final PlatformThreads platform = new PlatformThreads(threads);
    private final Joins joins = new Joins(platform, threads, virtual);
    private final Tasks tasks;
    private final QueuedCalls calls;
    private final ForkJoins forkJoins;
    private final Map<ThreadState, FollowedWait> before = seen;
    private final Set<ThreadState> waiting = new HashSet<>();
    private final Set<ThreadState> met = new HashSet<>();
    private final Deque<ThreadState> next = new ArrayDeque<>();
    private int guesses;

    Pass(GraphDraft graph) {
      this.graph = graph;
      tasks = new Tasks(states, table, asyncTasks, futures, graph.executors);
      calls = new QueuedCalls(graph, futures);
      forkJoins =
          new ForkJoins(
              forkJoinPools, platform, states, table, stackCache, workerStacks, graph.now);
    }

    void run() {
      seen = new HashMap<>();
      workerStacks.beginPass();
      classInits.find(platform, graph.now, this::addStanding);
      carriers.find(platform, this::addStanding);
      graph.contended.forEach(this::startAt);
      calls.guessRunners(earlier).forEach(this::meet);
      graph.followed.stream()
          .filter(one -> one.reason() == Reason.REQUEST_QUEUED)
          .flatMap(one -> one.threads().stream())
          .forEach(this::meet);
      for (BusyExecutor executor : graph.executors) {
        if (executor.load().queued() > 0
            || executor.executor().stats().refusals.length(graph.now) > 0) {
          ExecutorLimit limit = executor.executor();
          Resource workers =
              executor.servesRequests()
                  ? Resource.servers(limit)
                  : Resource.threadsOf(limit, Certainty.FIRM, 0);
          graph.followed.add(workers);
          workers.threads().forEach(this::meet);
        }
      }
      for (Holder holder : graph.holders) {
        LockStats stats = holder.stats();
        meet(stats != null && stats.refusals.length(graph.now) > 0 ? holder.thread() : null);
      }
      // A cycle of joins or futures may have no lock in it, and hold nobody else up.
      platform.joined.forEach(this::meet);
      platform.awaiting.forEach(this::startAt);
      while (!next.isEmpty()) {
        follow(next.remove());
      }
    }

    private void startAt(Resource lock) {
      lock.holders().forEach(holder -> meet(holder.thread()));
      LockStats stats = lock.stats();
      if (stats == null) {
        return;
      }
      PermitCounts permits = graph.permits.get(stats);
      if (permits != null && permits.holdersUnknown() && guesses++ < MOST_GUESSES) {
        for (ThreadState likely : earlier.likelyHolders(lock, graph.now)) {
          lock.guesses().add(Holder.inTheWay(likely, stats, HoldState.GUESSED));
          meet(likely);
        }
      } else if (lock.limit() == null && lock.holders().isEmpty()) {
        queueBehindHeir(lock, stats);
      }
    }

    private void startAt(Thread awaiting) {
      if (LockSupport.getBlocker(awaiting) instanceof FutureTask<?> task) {
        meet(futures.runner(task));
      }
      // Those who wait for queued tasks tell a backlog that holds callers up from one that does
      // not.
      boolean backlog = !graph.backlogs.isEmpty() && platform.awaiting.size() > 1;
      if (backlog || asyncTasks.of(awaiting) != null) {
        meet(awaiting);
      }
    }

    /** A free lock wakes only its first waiter, and the others wait until that one has run. */
    private void queueBehindHeir(Resource lock, LockStats stats) {
      List<ThreadState> heirs =
          lock.waiters().stream()
              .filter(waiter -> waiter.kind() != Kind.MONITOR && !waiter.timed())
              .map(Waiter::thread)
              .filter(waiting::contains)
              .toList();
      Resource target = Resource.behind(heirs, stats, Reason.NEXT_IN_LINE, Certainty.FIRM, 0);
      for (Waiter waiter : heirs.isEmpty() ? List.<Waiter>of() : lock.waiters()) {
        if (!waiter.timed()) {
          add(waiter, target);
        }
      }
    }

    /** A thread waits for one thing, so a second is left out. */
    private void add(Waiter waiter, Resource target) {
      if (waiting.add(waiter.thread())) {
        if (target.waiters().isEmpty()) {
          graph.followed.add(target);
        }
        target.waiters().add(waiter);
      }
    }

    private void meet(@Nullable Thread thread) {
      meet(thread != null && AllThreads.isWaiting(thread) ? states.of(thread) : null);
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
        Resource target = tasks.target(blocker);
        target = target != null ? target : calls.target(blocker);
        target = target != null || blocker instanceof FutureTask ? target : guess(state);
        if (target != null) {
          add(state, pending(state, blocker, Objects.requireNonNull(target.name()).kind), target);
        }
      } else if (blocker instanceof ForkJoinTask<?> task) {
        addForkJoin(state, thread, task);
      } else {
        Thread joined = blocker == null ? joins.byMonitor(thread) : joins.byBlocker(blocker);
        Resource call = blocker == null ? null : calls.target(blocker);
        if (joined != null) {
          addJoin(state, joined, blocker != null);
        } else if (blocker != null && call != null) {
          add(state, pending(state, blocker, Kind.POOL), call);
        }
      }
    }

    private @Nullable Resource guess(ThreadState waiter) {
      List<ThreadState> runners =
          earlier.had(waiter) && guesses++ < MOST_GUESSES
              ? earlier.likelyRunners(waiter, graph.now)
              : List.of();
      return runners.isEmpty() ? null : tasks.runBy(runners, Certainty.GUESSED);
    }

    private void addForkJoin(ThreadState state, Thread thread, ForkJoinTask<?> task) {
      Resource queue = tasks.queueOf(task);
      Wait wait = pending(state, task, queue == null ? Kind.FUTURE : Kind.EXECUTOR);
      Resource target = queue != null ? queue : forkJoins.target(state, thread, task, wait);
      if (target != null && !task.isDone()) {
        add(state, wait, target);
      }
    }

    private void addJoin(ThreadState state, Thread joined, boolean proven) {
      Wait wait = pending(state, joined, Kind.THREAD);
      StackCache.Wanted wanted = new StackCache.Wanted(state, wait.since, true);
      if (!proven && wait.stack() == null) {
        stackCache.take(Stream.of(wanted), Need.EVIDENCE);
        wait.stack(stackCache.of(wanted));
      }
      CallStack stack = wait.stack();
      ThreadState other = states.of(joined);
      if (other != null && (proven || (stack != null && Joins.isJoin(stack)))) {
        LockStats stats = table.named("Thread.join", Kind.THREAD);
        add(state, wait, Resource.behind(List.of(other), stats, Reason.JOIN, Certainty.FIRM, 0));
      }
    }

    /** For a thread that is not parked, and yet cannot run. */
    private void addStanding(Thread thread, Resource target) {
      ThreadState state = seen.size() < MOST_FOLLOWED / 2 ? states.of(thread) : null;
      if (state != null) {
        LockStats name = Objects.requireNonNull(target.name());
        add(state, pending(state, name, name.kind), target);
      }
    }

    private void add(ThreadState state, Wait wait, Resource target) {
      add(Waiter.of(state, wait, target.stats(), null), target);
      // An executor's threads have been met already.
      if (target.reason() != Reason.TASK_QUEUED) {
        target.threads().forEach(this::meet);
      }
    }

    /** The wait of the last pass, if that was for the same object. */
    private Wait pending(ThreadState state, Object object, Kind kind) {
      int hash = System.identityHashCode(object);
      Thread thread = state.get();
      boolean timed = thread != null && ThreadInternals.state(thread) == Thread.State.TIMED_WAITING;
      FollowedWait known = before.get(state);
      if (known == null || known.object != hash || known.pending.request.timed() != timed) {
        known = new FollowedWait(hash, new Wait(new Wait.Request(null, kind, 1, timed), graph.now));
      }
      seen.put(state, known);
      return known.pending;
    }
  }
}
