package dev.holdup.analysis.incident;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Stall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The incidents that have ended: the latest and the worst, within their {@link Budget}. */
final class KeptIncidents {
  private static final int MOST = 50;

  /** The latest and the worst are kept whatever their size. */
  private static final int FEWEST = 2;

  // About how many bytes an incident takes by itself, and with each frame of a stack.
  private static final int BYTES = 4000;
  private static final int BYTES_A_FRAME = 100;

  private final long room;

  /** Oldest first. */
  private final List<Incident> kept = new ArrayList<>();

  KeptIncidents(long room) {
    this.room = room;
  }

  /**
   * A stall with no more stacks than are worth keeping: the root's, and the commonest of each link
   * of the chain.
   */
  static Stall trimmed(Stall stall) {
    return new Stall(
        stall.waiters(),
        stall.seconds(),
        stall.message(),
        trimmed(stall.chain(), 1),
        trimmed(stall.branches(), 0),
        stall.root());
  }

  private static List<Stall.Link> trimmed(List<Stall.Link> links, int groups) {
    return links.stream()
        .map(
            link ->
                new Stall.Link(
                    link.lock(),
                    link.anyKind(),
                    link.waiters(),
                    link.refused(),
                    link.holders(),
                    link.guessed(),
                    link.site(),
                    link.groups().stream().limit(groups).toList()))
        .toList();
  }

  /** To make room it drops the least harmful of the older half. */
  void add(Incident ended) {
    kept.add(ended);
    while (kept.size() > FEWEST
        && (kept.size() > MOST || kept.stream().mapToLong(KeptIncidents::bytes).sum() > room)) {
      remove(
          Collections.min(
                  kept.subList(0, (kept.size() + 1) / 2),
                  Comparator.comparingDouble(KeptIncidents::harm))
              .id());
    }
  }

  void remove(long id) {
    kept.removeIf(one -> one.id() == id);
  }

  /** A refused caller counts as much as one that waited for a second. */
  private static double harm(Incident incident) {
    return incident.waitSeconds() + incident.refused();
  }

  private static long bytes(Incident incident) {
    Stall stall = incident.stall();
    return BYTES
        + BYTES_A_FRAME
            * Stream.concat(
                    stall.root().groups().stream(),
                    stall.chain().stream().flatMap(link -> link.groups().stream()))
                .mapToLong(group -> group.stack().size())
                .sum();
  }

  /** The latest first. */
  List<Incident> list() {
    List<Incident> all = new ArrayList<>(kept);
    Collections.reverse(all);
    return all;
  }
}
