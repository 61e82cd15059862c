package dev.holdup.cli.text;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.report.IncidentText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Incidents for the commands: in a line or two for a screen, and in full for a ticket. */
public final class IncidentReport {
  private IncidentReport() {}

  /** As in {@code INCIDENTS: 1 open, 2 past}. */
  static String count(List<Incident> incidents) {
    long open = incidents.stream().filter(Incident::isOpen).count();
    return "INCIDENTS: " + open + " open, " + (incidents.size() - open) + " past";
  }

  /** When it was, how long, and why. It fits in 80 columns. */
  static String headline(Incident incident, Instant now) {
    String length = Figures.time(incident.seconds());
    String when =
        incident.isOpen()
            ? "open for " + length
            : "ended "
                + Figures.time(LockRow.seconds(IncidentText.latest(incident), now))
                + " ago, after "
                + length;
    return "incident %d, %s: %s, %s waiting, %s refused"
        .formatted(
            incident.id(),
            when,
            incident.cause().label(),
            Figures.count(incident.peakWaiters()),
            Figures.count(incident.refused()));
  }

  static String place(Incident incident) {
    return incident.lock() + ", root " + incident.root();
  }

  /** One line for each of the first few. */
  public static List<String> summary(Snapshot snapshot, int most) {
    List<String> lines = new ArrayList<>();
    snapshot.incidents().stream()
        .limit(most)
        .forEach(one -> lines.add(headline(one, snapshot.time()) + ", on " + place(one)));
    int more = snapshot.incidents().size() - most;
    if (more > 0) {
      lines.add("and " + Prose.counted(more, "more incident") + ", which the report command has");
    }
    return lines;
  }

  static List<String> of(Incident incident) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "incident "
            + incident.id()
            + " began at "
            + IncidentText.time(incident.started())
            + (incident.isOpen() ? " and was still open at " : " and ended at ")
            + IncidentText.time(IncidentText.latest(incident))
            + ", after "
            + IncidentText.length(incident));
    lines.add("  on " + place(incident));
    lines.add("  " + IncidentText.damage(incident));
    lines.addAll(IncidentText.details(incident, Integer.MAX_VALUE));
    lines.add("  at its worst: " + incident.stall().message());
    lines.addAll(StallReport.chain(incident.stall()));
    return lines;
  }
}
