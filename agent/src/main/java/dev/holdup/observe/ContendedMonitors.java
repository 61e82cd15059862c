package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.hooks.Hooks;
import dev.holdup.model.Kind;
import dev.holdup.record.Recording;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Where;
import dev.holdup.state.BlockingHold;
import dev.holdup.state.Holder;
import dev.holdup.state.PolledWait;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Completes what is recorded of contended monitors with what the JVM says. */
final class ContendedMonitors {
  /** How long a monitor's name is borrowed from another thread that was blocked on it. */
  private static final long BORROW = Clock.SECONDS;

  private static final long EXAMINE_AFTER = 10 * Clock.MILLIS;
  private static final long SEARCH_AFTER = 300 * Clock.MILLIS;
  private static final int MOST_SEARCHED = 20_000;

  private record Name(@Nullable Place place, long time) {}

  /**
   * The owner of a monitor whose hold is not recorded, for as long as it is seen to be the same.
   */
  private record Ownership(ThreadState owner, BlockingHold hold) {}

  private final Recording recording;
  private final Naming naming;
  private final PreAttachWaits preAttach;
  private final ThreadStacks stacks;
  private final JvmMonitors jvm = new JvmMonitors();
  private final AllThreads threads = new AllThreads();
  private final Map<Object, Name> names = new HashMap<>();
  private Map<MonitorId, Ownership> owners = new HashMap<>();
  private long nextSearch;

  ContendedMonitors(
      Recording recording, Naming naming, PreAttachWaits preAttach, ThreadStacks stacks) {
    this.recording = recording;
    this.naming = naming;
    this.preAttach = preAttach;
    this.stacks = stacks;
  }

  /** Finds out what a thread is blocked on: the monitor, or else its name, or else null. */
  @Nullable Object identify(ThreadState state, PolledWait wait, long now) {
    Thread thread = state.get();
    if (thread == null || !recording.areSitesKnown()) {
      return null;
    }
    if (wait.isDueForALook(now)) {
      boolean known = wait.monitor() != null;
      JvmMonitors.Blockage blockage =
          known && AllThreads.isVirtual(thread) ? null : jvm.blockage(thread);
      LockStats stats = wait.stats();
      if (blockage != null
          && known
          && wait.blockedCount() != blockage.count()
          && (stats == null || !stats.isApplications())) {
        // No hook ends a wait inside the JDK, so one that follows closely looks like the same.
        wait.supersede();
        return null;
      }
      if (blockage != null) {
        wait.identify(blockage.monitor(), blockage.count());
      }
      if (wait.stack() == null && !wait.isReentering()) {
        name(state, thread, wait, now);
      }
    }
    return wait.monitor() != null ? wait.monitor() : wait.stats();
  }

  private void name(ThreadState state, Thread thread, PolledWait wait, long now) {
    PreAttachWaits.Blocked before = preAttach.takeBlocked(state);
    Object monitor = wait.monitor();
    Name borrowed = before == null && now - wait.since < BORROW ? names.get(monitor) : null;
    if (borrowed != null) {
      naming.name(wait, borrowed.place);
      return;
    }
    CallStack stack = before != null ? before.stack() : stacks.of(state);
    if (stack == null || stack.frames().length == 0 || !isStillBlocked(thread, wait, stack)) {
      return;
    }
    wait.stack(stack);
    // A wait for one of the agent's own monitors counts no more than a re-entry does.
    wait.reentering(Naming.isReentering(stack) || stack.isInAgent());
    if (!wait.isReentering()) {
      Place place =
          naming.monitorIn(
              stack.frames()[0],
              () ->
                  before != null
                      ? before.heldInTopFrame()
                      : PreAttachWaits.heldInTopFrame(jvm.owned(thread)));
      naming.name(wait, place);
      if (monitor != null) {
        names.put(monitor, new Name(place, now));
      }
    }
  }

  /** Whether the stack is of this wait: the thread may have run, and blocked again, meanwhile. */
  private boolean isStillBlocked(Thread thread, PolledWait wait, CallStack stack) {
    if (wait.monitor() == null || wait.blockedCount() < 0) {
      boolean running = stack.frames()[0].isNativeMethod() && !Naming.isReentering(stack);
      return !running && thread.getState() == Thread.State.BLOCKED;
    }
    JvmMonitors.Blockage again = jvm.blockage(thread);
    return again != null && again.count() == wait.blockedCount();
  }

  /**
   * Finds the owners of the monitors that have no recorded hold. Adds them, and returns them too.
   */
  List<Holder> complete(Map<Object, ContendedLock> locks, long now) {
    names.values().removeIf(name -> now - name.time > BORROW);
    Map<MonitorId, Ownership> before = owners;
    owners = new HashMap<>();
    Set<MonitorId> ownerless = new HashSet<>();
    locks.forEach(
        (key, lock) -> {
          if (key instanceof MonitorId id
              && lock.holders().isEmpty()
              && now - lock.oldestWait() >= EXAMINE_AFTER) {
            Ownership ownership = ownership(id, lock, before.get(id), now);
            if (ownership != null) {
              owners.put(id, ownership);
            } else if (now - lock.oldestWait() >= SEARCH_AFTER) {
              ownerless.add(id);
            }
          }
        });
    if (!ownerless.isEmpty() && JvmMonitors.seesVirtualThreads() && now >= nextSearch) {
      search(ownerless, now);
    }
    List<Holder> found = new ArrayList<>();
    owners.forEach(
        (id, ownership) -> found.add(add(Objects.requireNonNull(locks.get(id)), ownership, now)));
    return found;
  }

  private @Nullable Ownership ownership(
      MonitorId id, ContendedLock lock, @Nullable Ownership known, long now) {
    long owner = ownerId(id, lock);
    if (known != null && !known.hold.isOver()) {
      Thread thread = known.owner.get();
      if (known.owner.id() == owner || (owner < 0 && thread != null && owns(thread, id))) {
        return known;
      }
    }
    List<Thread> found = new ArrayList<>(1);
    if (owner >= 0) {
      threads.forEachPlatform(
          thread -> {
            if (Hooks.id(thread) == owner) {
              found.add(thread);
            }
          });
    }
    return found.isEmpty() || !stacks.affordsOne() ? null : examine(found.get(0), id, now);
  }

  /** The JVM names a platform thread that owns a monitor to any platform thread blocked on it. */
  private long ownerId(MonitorId id, ContendedLock lock) {
    for (Waiter waiter : lock.waiters()) {
      Thread thread = waiter.thread().get();
      JvmMonitors.Blockage blockage =
          thread == null || AllThreads.isVirtual(thread) ? null : jvm.blockage(thread);
      if (blockage != null && blockage.monitor().equals(id)) {
        return blockage.owner();
      }
    }
    return -1;
  }

  private boolean owns(Thread thread, MonitorId id) {
    JvmMonitors.Owned owned = JvmMonitors.seesVirtualThreads() ? jvm.owned(thread) : null;
    return owned != null && owned.depths().containsKey(id);
  }

  /** Where a virtual thread waits or holds, the JVM names no owner: each thread has to be asked. */
  private void search(Set<MonitorId> ownerless, long now) {
    int[] searched = {0};
    threads.forEach(
        thread -> {
          JvmMonitors.Owned owned = searched[0]++ < MOST_SEARCHED ? jvm.owned(thread) : null;
          for (MonitorId id : owned == null ? Set.<MonitorId>of() : owned.depths().keySet()) {
            Ownership ownership = ownerless.contains(id) ? examine(thread, id, now) : null;
            if (ownership != null) {
              owners.put(id, ownership);
            }
          }
        });
    nextSearch = now + Math.max(SEARCH_AFTER, 100 * (recording.clock.now() - now));
  }

  private @Nullable Ownership examine(Thread thread, MonitorId id, long now) {
    JvmMonitors.Owned owned = jvm.owned(thread);
    Integer depth = owned == null ? null : owned.depths().get(id);
    ThreadState state = recording.threads.of(thread);
    if (owned == null || depth == null || state == null) {
      return null;
    }
    CallStack stack = CallStack.of(owned.stack().toArray(StackTraceElement[]::new));
    Place place = depth < 0 ? null : naming.monitorIn(owned.stack().get(depth), () -> 0);
    CallStack acquire = place == null ? null : Where.acquireIn(stack, place);
    BlockingHold hold = new BlockingHold(now, new Call(state.name(), place, acquire, null));
    hold.holding(stack);
    state.blocking(hold);
    return new Ownership(state, hold);
  }

  private static Holder add(ContendedLock lock, Ownership ownership, long now) {
    long since = ownership.hold.since;
    Call acquire = ownership.hold.acquire;
    LockStats stats = lock.stats();
    Holder holder =
        new Holder(
            ownership.owner,
            acquire.thread(),
            null,
            null,
            Kind.MONITOR,
            1,
            since,
            stats,
            acquire.place(),
            acquire.stack());
    lock.holders().add(holder);
    // A thread that keeps winning a hot monitor looks like one long hold, until that is recorded.
    if (stats != null && now - since > stats.leakNanos / 4) {
      stats.sampler.keepExact(now + Clock.SECONDS);
    }
    return holder;
  }
}
