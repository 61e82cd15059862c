package dev.holdup.scan.locks;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.JvmMonitors;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.Effort;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.MonitorId;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Asks the JVM who owns the contended monitors that have no recorded hold. */
public final class MonitorOwners {
  private static final long EXAMINE_AFTER = 10 * Clock.MILLIS;
  private static final long SEARCH_AFTER = 300 * Clock.MILLIS;

  /** After a search, the next waits this many times as long as it took. */
  private static final int REST = 100;

  /** If so many waiters have all gone on, the monitor is not worth another question. */
  private static final int MOST_TRIES = 4;

  /** An owner whose stack has been seen, for as long as it is found to be the same. */
  private record Ownership(ThreadState owner, BlockingHold hold, Retaking retaking) {}

  private final ThreadTable threads;
  private final Names names;
  private final Clock clock;
  private final ThreadStacks stacks;
  private final AllThreads jvmThreads = new AllThreads();
  private final Map<MonitorId, Ownership> owners = new HashMap<>();
  private long nextSearch;

  /** How many threads the last search had asked when its time ran out. */
  private int searched;

  public MonitorOwners(ThreadTable threads, Names names, Clock clock, ThreadStacks stacks) {
    this.threads = threads;
    this.names = names;
    this.clock = clock;
    this.stacks = stacks;
  }

  /**
   * Adds the owners to their monitors, and returns them too.
   *
   * @param locks the longest waited for first
   */
  List<Holder> complete(Map<MonitorId, Resource> locks, long now, Effort effort) {
    Map<MonitorId, Resource> unrecorded = new LinkedHashMap<>();
    locks.forEach(
        (id, lock) -> {
          if (lock.holders().isEmpty() && now - lock.oldestWait() >= EXAMINE_AFTER) {
            unrecorded.put(id, lock);
          }
        });
    owners.keySet().retainAll(unrecorded.keySet());
    owners.values().removeIf(known -> known.hold.isOver());

    Map<MonitorId, Long> unexamined = new LinkedHashMap<>();
    Set<MonitorId> ownerless = new HashSet<>();
    Set<MonitorId> asked = new HashSet<>();
    long deadline = clock.now() + effort.slice;
    for (Map.Entry<MonitorId, Resource> entry : unrecorded.entrySet()) {
      MonitorId id = entry.getKey();
      long owner = ownerId(id, entry.getValue());
      asked.add(id);
      if (!isStillOwned(id, owner)) {
        owners.remove(id);
        if (owner >= 0) {
          unexamined.put(id, owner);
        } else if (now - entry.getValue().oldestWait() >= SEARCH_AFTER) {
          ownerless.add(id);
        }
      }
      if (clock.now() > deadline) {
        break;
      }
    }
    Map<MonitorId, ThreadState> named = examine(unexamined, now);
    if (!ownerless.isEmpty() && JvmMonitors.seesVirtualThreads() && now >= nextSearch) {
      search(ownerless, now);
    }

    List<Holder> found = new ArrayList<>();
    for (MonitorId id : asked) {
      Resource lock = Objects.requireNonNull(unrecorded.get(id));
      Ownership known = owners.get(id);
      ThreadState owner = named.get(id);
      if (known != null) {
        BlockingHold hold =
            known.retaking.hasLeft(known.owner, lock.waiters(), now)
                ? restart(id, known, now)
                : known.hold;
        found.add(add(lock, known.owner, hold.since, hold.acquire, now));
      } else if (owner != null) {
        // With no stack its place and its age are unknown, but a deadlock needs neither.
        found.add(add(lock, owner, now, new Call(owner.name(), null, null, null), now));
      }
    }
    return found;
  }

  /** Follows a new hold of the same thread, which is taken to be at the same place. */
  private BlockingHold restart(MonitorId id, Ownership known, long now) {
    BlockingHold hold = new BlockingHold(now, known.hold.acquire);
    hold.holding(known.hold.holding());
    known.owner.blocking(hold);
    owners.put(id, new Ownership(known.owner, hold, known.retaking));
    return hold;
  }

  /** The JVM names a platform thread that owns a monitor to any platform thread blocked on it. */
  private static long ownerId(MonitorId id, Resource lock) {
    return lock.waiters().stream()
        .map(waiter -> waiter.thread().get())
        .filter(thread -> thread != null && !Hooks.isVirtual(thread))
        .limit(MOST_TRIES)
        .map(JvmMonitors::blockage)
        .filter(blockage -> blockage != null && blockage.monitor().equals(id))
        .mapToLong(JvmMonitors.Blockage::owner)
        .findFirst()
        .orElse(-1);
  }

  private boolean isStillOwned(MonitorId id, long owner) {
    Ownership known = owners.get(id);
    Thread thread = known == null ? null : known.owner.get();
    if (thread == null || owner >= 0) {
      return thread != null && Hooks.id(thread) == owner;
    }
    return JvmMonitors.seesVirtualThreads() && owned(thread).depths().containsKey(id);
  }

  /** Only where that stops no other thread. */
  private static JvmMonitors.Owned owned(Thread thread) {
    return JvmMonitors.owned(List.of(thread)).get(0);
  }

  /** Takes the stacks of these owners, and returns those that no stack has contradicted. */
  private Map<MonitorId, ThreadState> examine(Map<MonitorId, Long> ownerIds, long now) {
    Map<MonitorId, ThreadState> named = new LinkedHashMap<>();
    if (ownerIds.isEmpty()) {
      return named;
    }
    Set<Long> wanted = new HashSet<>(ownerIds.values());
    Map<Long, Thread> byId = new HashMap<>();
    jvmThreads.forEachPlatform(
        thread -> {
          if (wanted.contains(Hooks.id(thread))) {
            byId.put(Hooks.id(thread), thread);
          }
        });
    ownerIds.forEach(
        (id, owner) -> {
          Thread thread = byId.get(owner);
          ThreadState state = thread == null ? null : threads.of(thread);
          if (state != null) {
            named.put(id, state);
          }
        });
    Map<ThreadState, JvmMonitors.Owned> seen =
        stacks.monitorsOf(new LinkedHashSet<>(named.values()), Need.NAME);
    named
        .entrySet()
        .removeIf(
            entry -> {
              JvmMonitors.Owned owned = seen.get(entry.getValue());
              return owned != null && !adopt(entry.getKey(), entry.getValue(), owned, now);
            });
    return named;
  }

  /**
   * Where a virtual thread waits or holds, the JVM names no owner, and each thread has to be asked.
   * A crowd is mostly waiters, so blocked threads come last.
   */
  private void search(Set<MonitorId> ownerless, long now) {
    long start = clock.now();
    List<Thread> candidates = new ArrayList<>();
    List<Thread> blocked = new ArrayList<>();
    jvmThreads.forEach(
        thread ->
            (ThreadInternals.state(thread) == Thread.State.BLOCKED ? blocked : candidates)
                .add(thread));
    candidates.addAll(blocked);
    while (searched < candidates.size()
        && !ownerless.isEmpty()
        && clock.now() - start < Effort.INSPECTION.slice) {
      Thread thread = candidates.get(searched++);
      JvmMonitors.Owned owned = owned(thread);
      for (MonitorId id : owned.depths().keySet()) {
        ThreadState state = ownerless.remove(id) ? threads.of(thread) : null;
        if (state != null) {
          adopt(id, state, owned, now);
        }
      }
    }
    searched = searched >= candidates.size() || ownerless.isEmpty() ? 0 : searched;
    nextSearch = now + Math.max(SEARCH_AFTER, REST * (clock.now() - start));
  }

  /** Begins to follow the thread's hold of the monitor, if its stack shows one. */
  private boolean adopt(MonitorId id, ThreadState state, JvmMonitors.Owned owned, long now) {
    Integer depth = owned.depths().get(id);
    if (depth == null) {
      return false;
    }
    CallStack stack = CallStack.of(owned.stack().toArray(StackTraceElement[]::new));
    Place place = depth < 0 ? null : names.monitorIn(owned.stack().get(depth), () -> 0);
    CallStack acquire = place == null ? null : Where.acquireIn(stack, place);
    BlockingHold hold = new BlockingHold(now, new Call(state.name(), place, acquire, null));
    hold.holding(stack);
    state.blocking(hold);
    owners.put(id, new Ownership(state, hold, new Retaking()));
    return true;
  }

  private static Holder add(Resource lock, ThreadState owner, long since, Call acquire, long now) {
    LockStats stats = lock.stats();
    Holder holder = Holder.seen(owner, Kind.MONITOR, since, stats, acquire);
    lock.holders().add(holder);
    // A thread that keeps winning a hot monitor looks like one long hold, until that is recorded.
    if (stats != null && now - since > stats.leakNanos / 4) {
      stats.sampler.keepExact(now + Clock.SECONDS);
    }
    return holder;
  }
}
