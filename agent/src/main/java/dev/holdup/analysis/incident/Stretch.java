package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Stall;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stall that holds callers up, from when it is first seen until it has been gone for some
 * seconds. It may become an incident, or go on with one.
 */
final class Stretch {
  private static final int MOST_NAMES = 32;

  private final Clock clock;
  private final long began;
  private final Instant started;
  private final RootTally roots;
  private final Victims victims = new Victims();
  private final Map<LockStats, Strain> strains = new LinkedHashMap<>();

  /** When it was last inspected, and last seen. */
  private long looked;

  private long seen;
  private long stalled;
  private int peakWaiters;

  Stretch(FoundStall first, Clock clock, long now) {
    this.clock = clock;
    began = now - first.heldUp();
    started = clock.instant(began);
    roots = new RootTally(first);
    looked = began;
    seen = began;
  }

  /** Whether that stall is this one, which it is for as long as they share a queue. */
  boolean goesOnAs(FoundStall found) {
    return found.queues().stream()
        .map(FoundStall.Queue::stats)
        .anyMatch(stats -> strains.containsKey(stats) || stats.equals(worst().lock()));
  }

  /**
   * Adds an inspection.
   *
   * @param parts the stalls that it goes on as, most waiters first; none if it is gone
   * @param lately the waiting and the refusals that have been sampled since the last inspection
   */
  void inspected(List<FoundStall> parts, Victims lately, WaitGraph graph) {
    long now = graph.now();
    peakWaiters =
        Math.max(peakWaiters, parts.stream().mapToInt(part -> part.stall().waiters()).sum());
    if (!parts.isEmpty()) {
      long elapsed = clock.age(looked, now);
      long stood = seen == looked ? elapsed : Math.min(elapsed, parts.get(0).heldUp());
      stalled += stood;
      seen = now;
      parts.forEach(part -> roots.add(part, stood));
      parts.stream()
          .flatMap(part -> part.queues().stream())
          .forEach(queue -> measure(queue, graph));
    } else if (seen == looked) {
      strains.values().forEach(strain -> strain.count(now));
    }
    victims.addAll(lately, strains.keySet());
    looked = now;
  }

  private void measure(FoundStall.Queue queue, WaitGraph graph) {
    if (strains.size() < MOST_NAMES || strains.containsKey(queue.stats())) {
      strains
          .computeIfAbsent(queue.stats(), any -> new Strain(queue, began, graph.now()))
          .measure(queue, graph, clock);
    }
  }

  Set<LockStats> names() {
    return strains.keySet();
  }

  FoundStall worst() {
    return roots.worst();
  }

  /** For how long it has held callers up, without its gaps. */
  long stalled() {
    return stalled;
  }

  /** For how long it has been gone. Zero if the last inspection saw it. */
  long gone() {
    return seen == looked ? 0 : Math.max(1, clock.age(seen, looked));
  }

  /**
   * Returns it as an incident.
   *
   * @param earlier the incident that it goes on with, as that ended
   */
  Incident publish(long id, @Nullable Incident earlier, boolean over) {
    FoundStall worst = worst();
    Explanation why =
        Explanation.of(
            worst,
            worst.chain().stream()
                .flatMap(queue -> Stream.ofNullable(strains.get(queue.stats())))
                .toList());
    Incident before =
        earlier != null
            ? earlier
            : new Incident(
                id,
                started,
                null,
                0,
                0,
                0,
                0,
                0,
                0,
                "",
                Kind.MONITOR,
                "",
                "",
                why.cause(),
                why.text(),
                List.of(),
                worst.stall());
    // A later time takes the place of the earlier only if it says as much, and was worse or says
    // more.
    boolean rootSeen = worst.basis() != FoundStall.Basis.UNSEEN;
    boolean worse =
        earlier == null
            || (rootSeen
                && (peakWaiters > before.peakWaiters()
                    || worst.basis() == FoundStall.Basis.FINDING
                    || before.stall().root().state().equals(Stall.Root.NOT_SEEN)));
    Stall stall = worse ? KeptIncidents.trimmed(worst.stall()) : before.stall();
    boolean explained =
        before.cause() != Incident.Cause.UNKNOWN
            && (!worse || why.cause() == Incident.Cause.UNKNOWN);
    String explanation = explained ? before.explanation() : why.text();
    Instant end = started.plusMillis(((over ? seen : looked) - began) / Clock.MILLIS);
    return new Incident(
        id,
        before.started(),
        over ? end : null,
        Duration.between(before.started(), end).toMillis() / 1e3,
        before.stalledSeconds() + Math.round(stalled / 1e6) / 1e3,
        before.times() + 1,
        Math.max(before.peakWaiters(), peakWaiters),
        before.refused() + strains.values().stream().mapToLong(Strain::refused).sum(),
        before.waitSeconds() + strains.values().stream().mapToDouble(Strain::waitSeconds).sum(),
        worst.lock().name,
        worst.lock().kind,
        worst.root(),
        stall.message() + ' ' + explanation,
        explained ? before.cause() : why.cause(),
        explanation,
        victims.list(strains.values(), before.affected()),
        stall);
  }
}
