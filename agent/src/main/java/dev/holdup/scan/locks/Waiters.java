package dev.holdup.scan.locks;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.Effort;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.MonitorId;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Finds every thread that waits, and groups them by the lock that they wait for. */
public final class Waiters {
  /** A monitor's entry that is younger is more likely in progress than waiting. */
  private static final long YOUNGEST = Clock.MILLIS;

  private static final long NAME_AFTER = 20 * Clock.MILLIS;

  /**
   * The locks that have waiters, with their holders still to be filled in.
   *
   * @param bySync those of {@code java.util.concurrent}, whose synchronizers compare by identity
   * @param byName the monitors of which only the name is known
   */
  record Found(
      Map<Object, Resource> bySync,
      Map<MonitorId, Resource> byMonitor,
      Map<LockStats, Resource> byName) {
    boolean isEmpty() {
      return bySync.isEmpty() && byMonitor.isEmpty() && byName.isEmpty();
    }
  }

  private final ThreadTable threads;
  private final Places places;
  private final Names names;
  private final SemaphoreTable semaphores;
  private final WaitNames waitNames;
  private final UnhookedWaits unhooked;
  private final ThreadStacks stacks;
  private final BlockedThreads blocked;

  public Waiters(
      ThreadTable threads,
      Places places,
      Names names,
      SemaphoreTable semaphores,
      WaitNames waitNames,
      UnhookedWaits unhooked,
      ThreadStacks stacks,
      BlockedThreads blocked) {
    this.threads = threads;
    this.places = places;
    this.names = names;
    this.semaphores = semaphores;
    this.waitNames = waitNames;
    this.unhooked = unhooked;
    this.stacks = stacks;
    this.blocked = blocked;
  }

  Found find(long now, Effort effort) {

    List<BlockedThreads.Blocked> polled = new ArrayList<>();
    Found locks = new Found(new HashMap<>(), new HashMap<>(), new HashMap<>());

    unhooked.review();

    threads.forEach(
        thread -> {
          add(locks, polled, thread, now);
          if (effort != Effort.GLANCE && thread.isIdle()) {
            unhooked.noteIfReacquiring(thread, now);
          }
        });
    unhooked.parked().forEach((thread, wait) -> addParked(locks, thread, wait));
    blocked.examine(polled, now, effort);
    for (BlockedThreads.Blocked one : polled) {
      PolledWait wait = one.pending();
      if (wait.monitor() != null && !wait.isSuperseded()) {
        addBlocked(locks.byMonitor, wait.monitor(), one.state(), wait, now);
      } else {
        addBlocked(locks.byName, wait.isSuperseded() ? null : wait.stats(), one.state(), wait, now);
      }
    }
    return locks;
  }

  private void add(
      Found locks, List<BlockedThreads.Blocked> polledWaits, ThreadState state, long now) {
    Thread thread = state.get();
    Wait wait = state.waiting();
    PolledWait polled = state.polled();
    Object lock = wait == null ? null : wait.request.lock();
    if (thread == null) {
      return;
    }
    if (wait == null || lock == null) {
      if (polled != null && !polled.isOver() && polled.seenRunning() == 0) {
        polledWaits.add(new BlockedThreads.Blocked(state, thread, polled));
      }
    } else if (wait.request.kind() == Kind.MONITOR) {
      if (now - wait.since >= YOUNGEST && ThreadInternals.state(thread) == Thread.State.BLOCKED) {
        addBlocked(locks.byMonitor, MonitorId.of(lock), state, wait, now);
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

  private static <K> void addBlocked(
      Map<K, Resource> locks, @Nullable K key, ThreadState thread, Wait wait, long now) {
    if (key == null || wait.isOver()) {
      wait.lookAgainAt(now + NAME_AFTER);
    } else {
      Waiter waiter = Waiter.of(thread, wait, wait.stats(), wait.place());
      locks.computeIfAbsent(key, any -> Resource.of(null)).waiters().add(waiter);
    }
  }

  private void addParked(Found locks, ThreadState thread, Wait wait) {
    Object sync = wait.request.lock();
    if (sync == null || wait.isOver()) {
      return;
    }
    Kind kind = wait.request.kind();
    LockStats stats = wait.stats();
    Place place = wait.place();
    CallStack stack = wait.stack();
    if (stats == null && stack != null && places.areComplete()) {
      place = names.queuedAt(stack, kind);
      stats = place == null ? null : waitNames.stats(place, kind);
    }
    locks
        .bySync
        .computeIfAbsent(
            sync, any -> Resource.of(kind == Kind.SEMAPHORE ? semaphores.find(sync) : null))
        .waiters()
        .add(Waiter.of(thread, wait, stats, place));
  }
}
