package dev.holdup.scan.loops;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.record.pools.ExecutorTable;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event loops that stand still outside their selectors. Only a stack can say whether one
 * is blocked or waits for a processor, and {@link LoopSource} takes that. Runs on the clock's
 * thread, and reads only fields, thread states and processor times.
 */
public final class LoopPoll {
  private static final long SHORTEST_GAP = 20 * Clock.MILLIS;
  private static final long BETWEEN_LISTINGS = 100 * Clock.MILLIS;

  /** The most time that the first sight of a standstill stands for, however late the poll was. */
  private static final long LONGEST_SAMPLE = 2 * Clock.LONGEST;

  /**
   * A loop that has not run for some time.
   *
   * @param since when a poll first saw it, which tells it from the loop's other standstills
   * @param seen when a poll last did
   * @param cpu its thread's processor time
   * @param parked false if the thread is runnable, as it also is in blocking I/O
   * @param mayBeIdle whether it may only be waiting for events. With io_uring, kqueue and the epoll
   *     of early 4.1 releases, only a stack tells an idle loop from one that reads a socket
   * @param total the time for which polls have found this loop in standstills of this sort, parked
   *     or not, in all
   */
  record Standstill(
      long since, long seen, long cpu, boolean parked, boolean mayBeIdle, long total) {}

  /** One loop. The clock's thread writes all but {@link #harmless}. */
  static final class Loop {
    final ExecutorLimit group;
    final ThreadState thread;

    /** The latest, which may have ended. */
    volatile @Nullable Standstill standstill;

    /** When a poll last found it in its selector, or running for the second time in a row. */
    volatile long lastFree;

    /** The start of a standstill that the watchdog need not hear of again. */
    volatile long harmless;

    private long lastAwake;
    private long lastRunning;
    private long parkedNanos;
    private long runnableNanos;

    Loop(ExecutorLimit group, ThreadState thread) {
      this.group = group;
      this.thread = thread;
    }
  }

  private final ExecutorTable executors;
  private final ThreadTable threads;
  private final Clock clock;
  private final Map<ThreadState, Loop> loops = new ConcurrentHashMap<>();
  private final AtomicBoolean due = new AtomicBoolean();
  private List<ExecutorLimit> groups = List.of();
  private long nextListing;
  private long before;
  private long now;

  public LoopPoll(ExecutorTable executors, ThreadTable threads, Clock clock) {
    this.executors = executors;
    this.threads = threads;
    this.clock = clock;
  }

  /** Looks at every loop. Returns whether the watchdog should look at any, at once. */
  public boolean run(long time) {
    if (time - now < SHORTEST_GAP) {
      return false;
    }
    before = now;
    now = time;
    if (now >= nextListing) {
      nextListing = now + BETWEEN_LISTINGS;
      list();
    }
    if (groups.isEmpty()) {
      return false;
    }
    groups.forEach(this::poll);
    for (Loop loop : loops.values()) {
      if (loop.lastAwake != now) {
        loop.lastFree = now;
      }
    }
    return due.get();
  }

  private void list() {
    groups = new ArrayList<>(0);
    for (ExecutorLimit executor : executors.list()) {
      if (executor.hasEventLoops()) {
        groups.add(executor);
      }
    }
    if (!loops.isEmpty()) {
      loops.values().removeIf(loop -> loop.thread.hasEnded() || loop.group.instance() == null);
    }
  }

  private void poll(ExecutorLimit group) {
    Object instance = group.instance();
    try {
      if (instance != null) {
        group.adapter.forEachAwakeLoop(instance, awake -> sample(group, awake));
      }
    } catch (UnknownShape e) {
      group.adapter.cannotRead(e);
    }
  }

  private void sample(ExecutorLimit group, ExecutorAdapter.AwakeLoop awake) {
    Thread thread = awake.thread();
    ThreadState state = threads.of(thread);
    if (state == null) {
      return;
    }
    Loop loop = loops.get(state);
    if (loop == null || !loop.group.equals(group)) {
      loop = new Loop(group, state);
      loops.put(state, loop);
    }
    loop.lastAwake = now;
    long cpu = CpuTime.of(thread);
    boolean parked = ThreadInternals.state(thread) != Thread.State.RUNNABLE;
    Standstill last = loop.standstill;
    long since =
        last != null && last.seen == before && last.cpu == cpu && last.parked == parked
            ? last.since
            : now;
    // The time of a thread that is on a processor moves between any two readings. One that stands
    // outside native code is waiting for a processor or for the JVM.
    if (since == now
        && !parked
        && (cpu != CpuTime.of(thread) || CpuTime.isOutsideNativeCode(thread))) {
      loop.lastFree = loop.lastRunning == before ? now : loop.lastFree;
      loop.lastRunning = now;
      return;
    }
    long nanos = Math.min(clock.age(before, now), since == now ? LONGEST_SAMPLE : Long.MAX_VALUE);
    loop.parkedNanos += parked ? nanos : 0;
    loop.runnableNanos += parked ? 0 : nanos;
    Standstill still =
        new Standstill(
            since,
            now,
            cpu,
            parked,
            awake.mayBeIdle(),
            parked ? loop.parkedNanos : loop.runnableNanos);
    loop.standstill = still;
    if (still.since != loop.harmless) {
      due.set(true);
    }
  }

  /** Whether a poll has found a standstill to look at since this was last asked. */
  public boolean takeDue() {
    return due.getAndSet(false);
  }

  /** The loops that have ever been seen awake. */
  Collection<Loop> loops() {
    return loops.values();
  }
}
