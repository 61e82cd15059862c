package dev.holdup.analysis.incident;

import dev.holdup.analysis.profile.Profiler;
import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Incident.Change;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Snapshot;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the stalls that hold callers up from one inspection to the next, and announces and keeps
 * those that last. For the watchdog alone.
 */
public final class Incidents implements Profiler.Endpoints {
  /** A stall that is back within this time has not ended. */
  private static final long GRACE = 3 * Clock.SECONDS;

  /** One that is back within this time, with the same root, is the same incident. */
  private static final long SOON_AFTER = 60 * Clock.SECONDS;

  // An open incident is announced again once it has doubled its age, within these bounds.
  private static final long SOONEST_UPDATE = 5 * Clock.SECONDS;
  private static final long LATEST_UPDATE = 60 * Clock.SECONDS;

  private static final int MOST_AT_ONCE = 10;

  /** A stall that is being followed. */
  private static final class Followed {
    final Stretch stretch;

    /** Zero until it is an incident. */
    long id;

    /** The incident that it goes on with, as that ended. */
    @Nullable Incident earlier;

    long announced;
    long nextUpdate;

    /** How much of its time the metrics have. */
    long counted;

    Followed(Stretch stretch) {
      this.stretch = stretch;
    }

    Incident publish(boolean over) {
      return stretch.publish(id, earlier, over);
    }
  }

  /** An incident that has ended, and may yet come back. */
  private record Ended(Incident incident, long time) {}

  private final long stallNanos;
  private final Clock clock;
  private final Listener listener;
  private final List<Followed> followed = new ArrayList<>();
  private final Deque<Ended> resumable = new ArrayDeque<>();
  private final KeptIncidents kept = new KeptIncidents(Budget.INCIDENT_BYTES.entries());
  private final IncidentTotals totals = new IncidentTotals();

  /** Since the last inspection. */
  private final Victims sampled = new Victims();

  private long ids;
  private boolean stopped;

  public Incidents(Duration stall, Clock clock, Listener listener) {
    stallNanos = stall.toNanos();
    this.clock = clock;
    this.listener = listener;
  }

  @Override
  public void waited(LockStats stats, String endpoint, double nanos) {
    sampled.add(stats, new Incident.Affected(endpoint, nanos / 1e9, 0));
  }

  @Override
  public void refused(LockStats stats, String endpoint) {
    sampled.add(stats, new Incident.Affected(endpoint, 0, 1));
  }

  /** Takes the stalls of one inspection, most waiters first. */
  public void review(List<FoundStall> stalls, WaitGraph graph) {
    if (stopped) {
      return;
    }
    totals.begin();
    List<FoundStall> left = new ArrayList<>(stalls);
    left.removeIf(found -> found.heldUp() == 0);
    for (Followed one : List.copyOf(followed)) {
      follow(one, left, graph);
    }
    while (!left.isEmpty() && followed.size() < MOST_AT_ONCE) {
      Followed fresh = new Followed(new Stretch(left.get(0), clock, graph.now()));
      followed.add(fresh);
      follow(fresh, left, graph);
    }
    sampled.clear();
    while (!resumable.isEmpty()
        && (graph.now() - resumable.getFirst().time > SOON_AFTER
            || resumable.size() > MOST_AT_ONCE)) {
      listener.changed(resumable.removeFirst().incident, Change.CLOSED);
    }
  }

  /** Takes the stalls that this one goes on as off the list. */
  private void follow(Followed one, List<FoundStall> left, WaitGraph graph) {
    Stretch stretch = one.stretch;
    List<FoundStall> parts = left.stream().filter(stretch::goesOnAs).toList();
    left.removeIf(stretch::goesOnAs);
    stretch.inspected(parts, sampled, graph);
    long now = graph.now();
    if (stretch.gone() >= GRACE) {
      end(one, now);
      return;
    }
    if (one.id == 0) {
      promote(one, now);
    } else if (now >= one.nextUpdate && !parts.isEmpty()) {
      announce(one, Change.WORSENED, now);
    }
    if (one.id != 0) {
      totals.add(stretch.worst(), parts, stretch.stalled() - one.counted);
      one.counted = stretch.stalled();
    }
  }

  /**
   * Makes an incident of it, if it has lasted long enough or has the root of one that has just
   * ended.
   */
  private void promote(Followed one, long now) {
    FoundStall worst = one.stretch.worst();
    Ended same =
        resumable.stream()
            .filter(
                ended ->
                    ended.incident.root().equals(worst.root())
                        && ended.incident.lock().equals(worst.lock().name))
            .findFirst()
            .orElse(null);
    if (same == null && one.stretch.stalled() < stallNanos) {
      return;
    }
    one.announced = now;
    if (same == null) {
      one.id = ++ids;
      announce(one, Change.BEGAN, now);
    } else {
      one.id = same.incident.id();
      one.earlier = same.incident;
      resumable.removeIf(ended -> ended.incident.id() == one.id);
      kept.remove(one.id);
      announce(one, Change.RESUMED, now);
    }
  }

  private void announce(Followed one, Change change, long now) {
    one.nextUpdate = now + Math.max(SOONEST_UPDATE, Math.min(now - one.announced, LATEST_UPDATE));
    listener.changed(one.publish(false), change);
  }

  private void end(Followed one, long now) {
    followed.remove(one);
    if (one.id != 0) {
      Incident ended = one.publish(true);
      kept.add(ended);
      resumable.add(new Ended(ended, now));
      listener.changed(ended, Change.ENDED);
    }
  }

  /** Whether it is following a stall, whose end it can see only if inspections go on. */
  public boolean isBusy() {
    return !followed.isEmpty();
  }

  /** The agent is about to stop. What is open stays open for good. */
  public void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    for (Followed one : List.copyOf(followed)) {
      if (one.stretch.gone() > 0) {
        end(one, clock.now());
      } else if (one.id != 0) {
        listener.changed(one.publish(false), Change.CUT_SHORT);
      }
    }
    resumable.forEach(ended -> listener.changed(ended.incident, Change.CLOSED));
  }

  /** The snapshot with the incidents as they stand. */
  public Snapshot addTo(Snapshot snapshot) {
    Stream<Incident> open =
        followed.stream()
            .filter(one -> one.id != 0)
            .map(one -> one.publish(false))
            .sorted(Comparator.comparing(Incident::started).reversed());
    return snapshot.withIncidents(
        Stream.concat(open, kept.list().stream()).toList(), totals.read());
  }
}
