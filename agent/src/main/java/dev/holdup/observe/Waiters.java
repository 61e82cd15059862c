package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.jdk.SyncInternals;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.model.Kind;
import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.state.PolledWait;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds every thread that waits, and groups them by the lock that they wait for. */
final class Waiters {
  /** A monitor's entry that is younger is more likely in progress than waiting. */
  private static final long YOUNGEST = Clock.MILLIS;

  private static final long NAME_AFTER = 20 * Clock.MILLIS;

  private final Recording recording;
  private final Naming naming;
  private final PreAttachWaits preAttach;
  private final ThreadStacks stacks;
  private final BlockedThreads blocked;

  /** Signalled threads that wait for their lock inside {@code await}, where no hook sees them. */
  private Map<ThreadState, Wait> reacquiring = new HashMap<>();

  Waiters(Recording recording, Naming naming, PreAttachWaits preAttach, ThreadStacks stacks) {
    this.recording = recording;
    this.naming = naming;
    this.preAttach = preAttach;
    this.stacks = stacks;
    blocked = new BlockedThreads(recording, naming, preAttach, stacks);
  }

  /**
   * The keys are synchronizers, which compare by identity; {@link MonitorId}s; and the {@link
   * LockStats} of monitors of which only the name is known. The holders are still to be filled in.
   */
  Map<Object, ContendedLock> find(long now, Effort effort) {
    boolean thoroughly = effort != Effort.GLANCE;
    List<BlockedThreads.Blocked> polled = new ArrayList<>();
    Map<Object, ContendedLock> locks = new LinkedHashMap<>();
    Map<ThreadState, Wait> before = reacquiring;
    reacquiring = thoroughly ? new HashMap<>() : before;
    preAttach.review();
    preAttach.parked().forEach((thread, wait) -> addParked(locks, thread, wait));
    recording.threads.forEach(
        thread -> {
          add(locks, polled, thread, now);
          if (thoroughly && thread.isIdle()) {
            addReacquiring(locks, thread, before.get(thread), now);
          }
        });
    blocked.examine(polled, now, effort);
    for (BlockedThreads.Blocked one : polled) {
      PolledWait wait = one.pending();
      Object key = wait.monitor() != null ? wait.monitor() : wait.stats();
      addBlocked(locks, one.state(), wait, wait.isSuperseded() ? null : key, now);
    }
    return locks;
  }

  private void add(
      Map<Object, ContendedLock> locks,
      List<BlockedThreads.Blocked> unhooked,
      ThreadState state,
      long now) {
    Thread thread = state.get();
    Wait wait = state.waiting();
    PolledWait polled = state.polled();
    Object lock = wait == null ? null : wait.request.lock();
    if (thread == null) {
      return;
    }
    if (wait == null || lock == null) {
      if (polled != null && !polled.isOver() && polled.seenRunning() == 0) {
        unhooked.add(new BlockedThreads.Blocked(state, thread, polled));
      }
    } else if (wait.request.kind() == Kind.MONITOR) {
      if (now - wait.since >= YOUNGEST && ThreadInternals.state(thread) == Thread.State.BLOCKED) {
        addBlocked(locks, state, wait, MonitorId.of(lock), now);
      }
    } else if (now - wait.since > Clock.SECONDS && LockSupport.getBlocker(thread) != lock) {
      // An overflow in the hook that should have ended it; or it is ending just now.
      wait.lookAgainAt(now + Clock.SECONDS);
    } else {
      if (wait.stats() == null && wait.stack() == null && now - wait.since >= NAME_AFTER) {
        // It is one of the JDK's own locks, which only a stack can name.
        CallStack stack = stacks.of(state, Need.NAME);
        wait.stack(wait.isOver() ? null : stack);
      }
      addParked(locks, state, wait);
    }
  }

  private void addReacquiring(
      Map<Object, ContendedLock> locks, ThreadState state, @Nullable Wait known, long now) {
    Thread thread = state.get();
    Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
    Kind kind = blocker == null ? null : SyncInternals.kindOf(blocker);
    if (kind != null && kind != Kind.SEMAPHORE) {
      Wait wait = known;
      if (wait == null || wait.request.lock() != blocker) {
        wait = new Wait(new Wait.Request(blocker, kind, 1, false), now);
        wait.reentering(true);
      }
      reacquiring.put(state, wait);
      addParked(locks, state, wait);
    }
  }

  private static void addBlocked(
      Map<Object, ContendedLock> locks,
      ThreadState thread,
      Wait wait,
      @Nullable Object key,
      long now) {
    if (key == null || wait.isOver()) {
      wait.lookAgainAt(now + NAME_AFTER);
    } else {
      Waiter waiter = Waiter.of(thread, wait, wait.stats(), wait.place());
      locks.computeIfAbsent(key, any -> ContendedLock.of(null)).waiters().add(waiter);
    }
  }

  private void addParked(Map<Object, ContendedLock> locks, ThreadState thread, Wait wait) {
    Object sync = wait.request.lock();
    if (sync == null || wait.isOver()) {
      return;
    }
    Kind kind = wait.request.kind();
    LockStats stats = wait.stats();
    Place place = wait.place();
    CallStack stack = wait.stack();
    if (stats == null && stack != null && recording.areSitesKnown()) {
      place = naming.queuedAt(stack, kind);
      stats = place == null ? null : naming.stats(place, kind);
    }
    locks
        .computeIfAbsent(
            sync,
            any -> ContendedLock.of(kind == Kind.SEMAPHORE ? recording.semaphores.get(sync) : null))
        .waiters()
        .add(Waiter.of(thread, wait, stats, place));
  }
}
