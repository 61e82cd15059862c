package dev.holdup.scan.limits;

import dev.holdup.base.model.Kind;
import dev.holdup.record.events.Demand;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.pools.Limits;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.scan.source.Sweep;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the semaphores, pools and stamped locks, once their waiters are in the graph. */
public final class LimitSource implements GraphSource {
  private final Limits limits;
  private final Places places;
  private final Demand demand;
  private final Sweep sweep;
  private long lastRound = Long.MAX_VALUE;

  public LimitSource(Limits limits, Places places, Demand demand, Sweep sweep) {
    this.limits = limits;
    this.places = places;
    this.demand = demand;
    this.sweep = sweep;
  }

  @Override
  public void addTo(GraphDraft graph) {
    Map<Limit, Resource> waitedFor = new HashMap<>();
    graph.contended.forEach(lock -> waitedFor.put(lock.limit(), lock));
    if (graph.isGlance()) {
      waitedFor.forEach(
          (limit, lock) -> {
            if (limit instanceof SemaphoreLimit) {
              lock.holders().addAll(limit.holders(Limit.ANY_KEY, graph.now));
            }
          });
      return;
    }
    addStamps(graph);
    // A pool has a queue for each key or route.
    Map<Limit, Long> waiting = new HashMap<>();
    for (Resource lock : graph.contended) {
      waiting.merge(
          lock.limit(), lock.waiters().stream().mapToLong(Waiter::permits).sum(), Long::sum);
    }
    Consumer<LimitReading> read =
        reading -> {
          reading.limit().seeWaiting(waiting.getOrDefault(reading.limit(), 0L));
          add(reading, waitedFor.get(reading.limit()), graph);
        };
    limits.semaphores.readAll(graph.now, read, last -> addCollected(last, graph));
    graph.contended.forEach(this::noteGuarding);
    limits.pools.readAll(graph.now, read);
    lastRound = graph.now;
  }

  /** A stamped lock that is waited for has its holders already. */
  private void addStamps(GraphDraft graph) {
    List<Holder> holders = new ArrayList<>();
    Set<Object> listed = new HashSet<>();
    graph.contended.stream()
        .flatMap(lock -> lock.holders().stream())
        .filter(holder -> holder.lock() instanceof StampedLimit)
        .forEach(holders::add);
    holders.forEach(holder -> listed.add(holder.lock()));
    limits.stamps.removeIf(
        stamps -> {
          boolean gone = stamps.refersTo(null);
          holders.addAll(gone || listed.contains(stamps) ? List.of() : stamps.recorded(graph.now));
          return gone;
        });
    holders.forEach(holder -> sweep.holder(holder, graph.now));
    holders.stream().filter(demand::during).forEach(graph.wanted::add);
    graph.holders.addAll(holders);
  }

  private void add(LimitReading reading, @Nullable Resource waitedFor, GraphDraft graph) {
    sweep.limit(reading, graph.now);
    graph.permits.merge(reading.stats(), reading.counts(), PermitCounts::plus);
    if (!reading.isEventful()) {
      return;
    }
    List<Holder> holders = reading.holders();
    graph.limits.add(reading);
    graph.holders.addAll(holders);
    long lately = Math.min(graph.now - Demand.RECENT, lastRound);
    if (!holders.isEmpty()
        && isShort(reading, graph.now)
        && (waitedFor != null
            || demand.since(Math.max(lately, holders.get(0).since()), reading.limit()))) {
      graph.wanted.addAll(holders);
    }
    // A pool's waiters have those of their own key or route already.
    if (waitedFor != null && reading.limit() instanceof SemaphoreLimit) {
      waitedFor.holders().addAll(holders);
    }
  }

  private static void addCollected(LimitReading last, GraphDraft graph) {
    if (!last.holders().isEmpty()) {
      graph.collected.add(last);
    }
    if (!last.surpluses().isEmpty()) {
      graph.limits.add(last.surplusesOnly());
    }
  }

  /** A pool also makes callers wait while it opens a connection, with no holder in their way. */
  private static boolean isShort(LimitReading limit, long now) {
    return limit.stats().kind != Kind.POOL
        || limit.counts().exhausted() > 0
        || limit.stats().refusals.length(now) > 0;
  }

  private void noteGuarding(Resource lock) {
    Place place = lock.waiters().get(0).place();
    if (lock.limit() instanceof SemaphoreLimit semaphore
        && place != null
        && semaphore.stats().mayBeSignal()
        && places.in(place.frame(), Site.Operation.RELEASE).stream()
            .anyMatch(release -> release.site.lock().equals(place.site.lock()))) {
      semaphore.markGuarding();
    }
  }
}
