package dev.holdup.scan.locks;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.record.KnownLocks;
import dev.holdup.record.events.Demand;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.scan.source.RecordedHolds;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.MonitorId;
import dev.holdup.state.threads.ThreadTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches each thread that waits for a lock, a monitor or a semaphore with the lock's holders. */
public final class LockSource implements GraphSource {
  private final ThreadTable threads;
  private final KnownLocks knownLocks;
  private final Demand demand;
  private final Waiters waiters;
  private final RecordedHolds recorded;
  private final UnrecordedHolds unrecorded;
  private final MonitorOwners monitors;
  private final AbandonedLocks abandoned;

  public LockSource(
      ThreadTable threads,
      KnownLocks knownLocks,
      Demand demand,
      Waiters waiters,
      RecordedHolds recorded,
      UnrecordedHolds unrecorded,
      MonitorOwners monitors,
      AbandonedLocks abandoned) {
    this.threads = threads;
    this.knownLocks = knownLocks;
    this.demand = demand;
    this.waiters = waiters;
    this.recorded = recorded;
    this.unrecorded = unrecorded;
    this.monitors = monitors;
    this.abandoned = abandoned;
  }

  @Override
  public void addTo(GraphDraft graph) {
    Waiters.Found locks = waiters.find(graph.now, graph.effort);
    List<Holder> holders = graph.holders;
    threads.forEach(thread -> recorded.read(thread, graph.now, holders::add));
    if (!locks.isEmpty()) {
      holders.forEach(holder -> match(locks, holder));
    }
    abandoned.forEach(
        (sync, holder) -> {
          holders.add(holder);
          add(locks.bySync().get(sync), holder);
        });
    abandoned.markWaitedFor(locks.bySync()::containsKey);
    Map<MonitorId, Resource> byMonitor = longestWaitedForFirst(locks.byMonitor());
    holders.addAll(monitors.complete(byMonitor, graph.now, graph.effort));
    graph.contended.addAll(byMonitor.values());
    unrecorded.beginRound(graph.effort);
    longestWaitedForFirst(locks.bySync())
        .forEach(
            (sync, lock) -> {
              List<Holder> more =
                  unrecorded.of(sync, lock.stats(), lock.holders(), lock.oldestWait());
              lock.holders().addAll(more);
              holders.addAll(more);
              graph.contended.add(lock);
            });

    locks.byName().forEach((name, all) -> graph.contended.addAll(splitByHolder(name, all)));

    if (!graph.isGlance()) {
      findHoldersOfRefused(locks.bySync().keySet(), holders, graph.now);
      Stream.concat(holders.stream().filter(demand::during), abandoned.waitedFor())
          .forEach(graph.wanted::add);
      graph.abandoned.addAll(abandoned.takeFresh());
    }
  }

  /** When a round cannot ask about every lock, one that is stuck must come before the busy ones. */
  private static <K> Map<K, Resource> longestWaitedForFirst(Map<K, Resource> locks) {
    Map<K, Resource> sorted = new LinkedHashMap<>();
    locks.entrySet().stream()
        .map(lock -> Map.entry(lock.getValue().oldestWait(), lock))
        .sorted(Map.Entry.comparingByKey())
        .forEach(one -> sorted.put(one.getValue().getKey(), one.getValue().getValue()));
    return sorted;
  }

  /** A lock that only turns threads away has no waiter to lead to it. */
  private void findHoldersOfRefused(Set<Object> waitedFor, List<Holder> holders, long now) {
    // By identity: a monitor's hashCode is the application's code, and may need that very monitor.
    IdentityHashMap<Object, Resource> refused = new IdentityHashMap<>();
    Map<Resource, LockStats> names = new HashMap<>();
    knownLocks.review(
        (sync, place) -> {
          Kind kind = demand.since(now - Demand.RECENT, sync) ? SyncInternals.kindOf(sync) : null;
          if (kind != null && !waitedFor.contains(sync)) {
            names.put(refused.computeIfAbsent(sync, any -> Resource.of(null)), place.stats(kind));
          }
        });
    holders.forEach(holder -> add(refused.get(holder.lock()), holder));
    abandoned.forEach((sync, holder) -> add(refused.get(sync), holder));
    refused.forEach(
        (sync, lock) -> holders.addAll(unrecorded.of(sync, names.get(lock), lock.holders(), 0)));
  }

  private static void match(Waiters.Found locks, Holder holder) {
    Object lock = holder.lock();
    if (lock == null || holder.kind() != Kind.MONITOR) {
      add(locks.bySync().get(lock), holder);
    } else if (lock instanceof LockStats || SyncInternals.isInflated(lock)) {
      add(locks.byMonitor().get(MonitorId.of(lock)), holder);
      add(locks.byName().get(holder.stats()), holder);
    }
  }

  private static void add(@Nullable Resource lock, Holder holder) {
    if (lock != null) {
      lock.holders().add(holder);
    }
  }

  /** Where only a monitor's name is known, its holder is known if one other thread holds one. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  private static Collection<Resource> splitByHolder(LockStats name, Resource all) {
    IdentityHashMap<@Nullable Holder, Resource> parts = new IdentityHashMap<>();
    for (Waiter waiter : all.waiters()) {
      List<Holder> others =
          all.holders().stream().filter(one -> one.thread() != waiter.thread()).limit(2).toList();
      Holder only = others.size() == 1 && !name.sampler.isHot() ? others.get(0) : null;
      Resource lock = parts.computeIfAbsent(only, any -> Resource.of(null));
      lock.waiters().add(waiter);
      if (only != null && lock.holders().isEmpty()) {
        lock.holders().add(only);
      }
    }
    return parts.values();
  }
}
