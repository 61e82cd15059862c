package dev.holdup.scan.locks;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Monitors;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.Limits;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.ThreadList;
import dev.holdup.scan.locks.BlockedThreads.Blocked;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the waits that no hook can see begin: at a synchronized method, at a hot block, and inside
 * the JDK. It gives each thread that it finds blocked a {@link PolledWait}. The hook that the
 * thread meets next ends that wait, on the right thread; where there is no hook, a later poll does.
 * Runs on the clock's thread, and reads nothing but thread states.
 */
public final class ThreadPoll implements Consumer<Thread> {
  /** A wait that no hook ended counts from this length; a shorter one may be several. */
  private static final long SHORTEST_UNHOOKED = 15 * Clock.MILLIS;

  /** An unblocked virtual thread may stand this long before a carrier runs its hook. */
  private static final long VIRTUAL_GRACE = 100 * Clock.MILLIS;

  /**
   * On a busy machine, preemption alone makes many waits in libraries that are shorter than this.
   */
  private static final long FIRST_LOOK_IN_A_LIBRARY = 20 * Clock.MILLIS;

  private final ThreadTable threads;
  private final Limits limits;
  private final WaitNames waitNames;
  private final ShortWaits shortWaits;
  private final boolean monitors;
  private final AllThreads jvmThreads = new AllThreads();
  private final ThreadList platform = new ThreadList(jvmThreads);
  private final List<Blocked> blocked = new ArrayList<>();

  /** Threads are listed in much the same order each time, which spares looking up their states. */
  private final List<@Nullable Blocked> byPosition = new ArrayList<>();

  private long now;
  private long period;
  private long lastNewlyBlocked;
  private long lastYoungWait;
  private long lastEndedByAHook;
  private boolean attentive;
  private boolean checkQueued;
  private boolean due;
  private int seen;

  public ThreadPoll(
      ThreadTable threads,
      Limits limits,
      WaitNames waitNames,
      ShortWaits shortWaits,
      boolean monitors,
      long now) {
    this.shortWaits = shortWaits;
    this.threads = threads;
    this.limits = limits;
    this.waitNames = waitNames;
    this.monitors = monitors;
    this.now = now;
  }

  /**
   * Looks at every thread. Returns whether a wait is due for the watchdog's attention.
   *
   * @param attentive whether the watchdog has any to give. If not, the waits that hooks have begun
   *     are left unread, which in a crowd saves most of the poll's cache misses
   */
  public boolean run(long time, long longestPeriod, boolean attentive) {
    this.attentive = attentive;
    period = Math.min(time - now, longestPeriod);
    now = time;
    due = false;
    seen = 0;
    checkQueued = attentive && threads.takeQueued();
    blocked.removeIf(this::isOver);
    platform.forEach(this, now);
    jvmThreads.forEachVirtual(this);
    due |=
        attentive
            && (isAnyPoolDue(now) || (lastNewlyBlocked == now && shortWaits.areWorthASample(now)));
    byPosition.subList(seen, byPosition.size()).clear();
    if (Monitors.anyBlocked == blocked.isEmpty()) {
      Monitors.anyBlocked = !blocked.isEmpty();
    }
    return due && attentive;
  }

  /**
   * Whether a poll would find nothing. In a JVM at rest all code is cold, and a poll costs by the
   * number of methods that it runs. This has few.
   */
  public boolean isNeedless(long time) {
    return blocked.isEmpty()
        && !threads.isAnyQueued()
        && !AllThreads.mayHaveVirtual()
        && platform.areUnblocked(seen, time)
        && !isAnyPoolDue(time);
  }

  private boolean isAnyPoolDue(long time) {
    return limits.pools.pending.isDueForALook(time) || !limits.executors.due(time).isEmpty();
  }

  /** How many threads the last poll looked at. */
  public int threads() {
    return seen;
  }

  /**
   * Whether threads are blocked so briefly that the next poll should come soon. Where no hook ends
   * such waits, one or two more are enough to tell a long one.
   */
  public boolean wantsAQuickPoll() {
    return now - lastNewlyBlocked
        < (areHooksEndingWaits() ? Clock.SECONDS / 10 : FIRST_LOOK_IN_A_LIBRARY / 4);
  }

  private boolean areHooksEndingWaits() {
    return now - lastEndedByAHook < Clock.SECONDS;
  }

  /** When a thread was last found in a wait that had only just begun. */
  public long lastYoungWait() {
    return lastYoungWait;
  }

  @Override
  public void accept(Thread thread) {
    if (isWhereItWasBlocked(thread, seen++)) {
      return;
    }
    boolean isBlocked = monitors && ThreadInternals.state(thread) == Thread.State.BLOCKED;
    if (!isBlocked && !checkQueued) {
      return;
    }
    ThreadState state = threads.peek(thread);
    Wait wait = state == null ? null : state.waiting();
    BorrowAttempt attempt = state == null || !attentive ? null : BorrowAttempt.of(state);
    if (attempt != null && !attempt.isOver() && attempt.isWait(now)) {
      foundWaiting(attempt);
    } else if (attempt != null) {
      threads.markQueued();
    }
    if (wait != null && attentive) {
      foundWaiting(wait);
    } else if (wait == null && isBlocked && !ThreadTable.isExempt(thread)) {
      foundBlocked(thread, state != null ? state : threads.of(thread));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Threads are identities.
  private boolean isWhereItWasBlocked(Thread thread, int position) {
    if (position == byPosition.size()) {
      byPosition.add(null);
    }
    Blocked before = byPosition.get(position);
    boolean same = before != null && before.thread() == thread && !before.pending().isOver();
    if (before != null && !same) {
      byPosition.set(position, null);
    }
    return same;
  }

  private void foundWaiting(Wait wait) {
    if (wait.request.kind() != Kind.MONITOR) {
      threads.markQueued();
    }
    due |= isWorthALook(wait);
    LockStats stats = wait.stats();
    boolean young = now - wait.since < 2 * Clock.LONGEST && now - wait.since > 2 * Clock.MILLIS;
    lastYoungWait =
        young && stats != null && stats.hasHolds() && isUsers(stats) ? now : lastYoungWait;
  }

  /**
   * A blocked thread's monitor is not known yet. If hooks have lately ended such waits, it may be
   * the application's.
   */
  private boolean isWorthALook(Wait wait) {
    LockStats stats = wait.stats();
    long age = now - wait.since + (wait instanceof PolledWait polled ? polled.period / 2 : 0);
    boolean matters =
        stats != null ? isUsers(stats) : wait.request.kind().hasPermits() || areHooksEndingWaits();
    return wait.isDueForALook(now) && (matters || age >= FIRST_LOOK_IN_A_LIBRARY);
  }

  private static boolean isUsers(LockStats stats) {
    return stats.isApplications() || stats.kind.hasPermits();
  }

  private void foundBlocked(Thread thread, @Nullable ThreadState state) {
    PolledWait wait = state == null ? null : state.polled();
    if (state == null || (wait != null && !wait.isOver())) {
      return;
    }
    wait = new PolledWait(now, period);
    wait.reentering(state.isIdle());
    Monitors.anyBlocked = true;
    state.polled(wait);
    Blocked found = new Blocked(state, thread, wait);
    blocked.add(found);
    byPosition.set(seen - 1, found);
    lastNewlyBlocked = wait.isReentering() ? lastNewlyBlocked : now;
    // The thread may have met its hook before the wait was there.
    if (ThreadInternals.state(thread) != Thread.State.BLOCKED) {
      wait.end();
    }
  }

  @SuppressWarnings("ReferenceEquality") // Waits are identities.
  private boolean isOver(Blocked one) {
    PolledWait wait = one.pending();
    if (!wait.isOver() && mayGoOn(one.thread(), wait)) {
      due |= isWorthALook(wait);
      return false;
    }
    lastEndedByAHook = wait.isOver() && !wait.isReentering() ? now : lastEndedByAHook;
    if (one.state().polled() == wait) {
      one.state().polled(null);
    }
    long start = wait.since - wait.period / 2;
    long end = wait.seenRunning() == 0 ? now : wait.seenRunning();
    if (wait.end() && !wait.isReentering()) {
      if (end - start >= SHORTEST_UNHOOKED && (wait.stats() != null || wait.stack() != null)) {
        waitNames.record(one.state(), wait, start, end);
      } else {
        // A wait that one poll has met stands for the time since the poll before.
        shortWaits.add(Math.max(end - start, wait.period), now);
      }
    }
    return true;
  }

  private boolean mayGoOn(Thread thread, PolledWait wait) {
    Thread.State state = ThreadInternals.state(thread);
    boolean virtual = Hooks.isVirtual(thread);
    if (state == Thread.State.BLOCKED
        && (wait.seenRunning() == 0 || virtual)
        && !wait.isSuperseded()) {
      wait.seenRunning(0);
      return true;
    }
    if (wait.seenRunning() == 0) {
      // Leaves the thread's own hook a moment to come first.
      wait.seenRunning(now - period / 2);
      return true;
    }
    return virtual && state == Thread.State.RUNNABLE && now - wait.seenRunning() < VIRTUAL_GRACE;
  }
}
