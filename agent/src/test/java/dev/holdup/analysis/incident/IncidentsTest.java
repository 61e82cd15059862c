package dev.holdup.analysis.incident;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.export.Snapshots;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A day of trouble on an injected clock, with the largest stalls that there can be. */
class IncidentsTest {
  private final AtomicLong nanos = new AtomicLong();
  private final Clock clock = new Clock(nanos::get);
  private final Map<Incident.Change, Integer> changes = new EnumMap<>(Incident.Change.class);
  private final Incidents incidents =
      new Incidents(
          Duration.ofSeconds(5),
          clock,
          new Listener() {
            @Override
            public void changed(Incident incident, Incident.Change change) {
              changes.merge(change, 1, Integer::sum);
            }
          });
  private final LockStats pool = StatsTable.unlisted(Kind.POOL);

  private void second(List<FoundStall> stalls) {
    for (int tick = 0; tick < 5; tick++) {
      nanos.addAndGet(Clock.SECONDS / 5);
      clock.advance();
    }
    incidents.review(
        stalls,
        new WaitGraph(
            clock.now(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            List.of(),
            List.of(),
            Map.of(),
            false));
  }

  private void flap(String root, int waiters) {
    List<Stall.Group> groups =
        Collections.nCopies(
            3, new Stall.Group(1, List.of("http-1"), root, Collections.nCopies(64, root), 0));
    List<Stall.Link> links =
        Collections.nCopies(
            8, new Stall.Link("pool", Kind.POOL, waiters, 0, 1, false, root, groups));
    Stall stall =
        new Stall(
            waiters,
            1,
            "They wait.",
            links,
            links,
            new Stall.Root(1, List.of(), "sleeping", "", groups));
    for (int i = 0; i < 8; i++) {
      incidents.waited(pool, "endpoint" + nanos, 1e9);
      pool.failed(Outcome.TIMEOUT, waiters);
      pool.acquisitions.increment();
      second(
          List.of(
              new FoundStall(
                  stall,
                  List.of(new FoundStall.Queue(pool, waiters, Clock.SECONDS)),
                  1,
                  root,
                  FoundStall.Basis.SEEN,
                  Incident.Cause.UNKNOWN,
                  Clock.SECONDS)));
    }
    for (int i = 0; i < 12; i++) {
      pool.lately.load.note(pool, clock.now());
      second(List.of());
    }
  }

  private Snapshot snapshot() {
    return incidents.addTo(Snapshots.full());
  }

  @Test
  void aDayOfFlappingWithOneRootIsOneIncident() {
    for (int i = 0; i < 24 * 180; i++) {
      flap("Orders.reserve", 10);
    }
    assertThat(changes).containsEntry(Incident.Change.BEGAN, 1);
    assertThat(snapshot().incidents())
        .singleElement()
        .returns(24 * 180, Incident::times)
        .satisfies(one -> assertThat(one.affected()).hasSizeLessThanOrEqualTo(10));
  }

  @Test
  void aDayOfDifferentRootsKeepsTheLatestAndTheWorstWithinTheBudget() {
    for (int i = 1; i <= 24 * 180; i++) {
      flap("Orders.method" + i, i == 7 ? 500 : 10);
    }
    Snapshot snapshot = snapshot();
    assertThat(snapshot.incidents())
        .map(Incident::id)
        .startsWith(24 * 180L, 24 * 180L - 1)
        .endsWith(7L);
    long frames =
        snapshot.incidents().stream()
            .map(Incident::stall)
            .flatMap(
                stall ->
                    Stream.concat(
                        stall.root().groups().stream(),
                        Stream.concat(stall.chain().stream(), stall.branches().stream())
                            .flatMap(link -> link.groups().stream())))
            .mapToLong(group -> group.stack().size())
            .sum();
    assertThat(frames * 100).isLessThanOrEqualTo(Budget.INCIDENT_BYTES.entries());
    assertThat(snapshot.incidentSeries()).hasSizeLessThanOrEqualTo(32);
    assertThat(changes.get(Incident.Change.CLOSED)).isGreaterThan(24 * 180 - 5);
  }
}
