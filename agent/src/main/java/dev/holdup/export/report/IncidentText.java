package dev.holdup.export.report;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Prose;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * The words for an incident that the log and the commands share. They contain users' text, which
 * the caller must make safe to print.
 */
public final class IncidentText {
  private IncidentText() {}

  /** Its end, or the moment that an open one's figures are from. */
  public static Instant latest(Incident incident) {
    Instant ended = incident.ended();
    return ended != null ? ended : incident.started().plusNanos(nanos(incident.seconds()));
  }

  public static String time(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** As in {@code 41.0 s}, or {@code 5 min (stalled 3 times, for 30.0 s in all)}. */
  public static String length(Incident incident) {
    return duration(incident.seconds())
        + (incident.times() > 1
            ? " (stalled "
                + incident.times()
                + " times, for "
                + duration(incident.stalledSeconds())
                + " in all)"
            : "");
  }

  /** As in {@code 134 waiting at the peak, 27 refused, 35 min of waiting in all}. */
  public static String damage(Incident incident) {
    return incident.peakWaiters()
        + " waiting at the peak, "
        + incident.refused()
        + " refused, "
        + duration(incident.waitSeconds())
        + " of waiting in all";
  }

  /** Indented lines with the cause, the endpoints that suffered most, and the root's trace. */
  public static List<String> details(Incident incident, int endpoints) {
    List<String> lines = new ArrayList<>();
    lines.add(
        ("  cause: " + incident.cause().label() + ". " + incident.explanation()).stripTrailing());
    incident.affected().stream().limit(endpoints).map(IncidentText::victim).forEach(lines::add);
    if (incident.affected().size() > endpoints) {
      lines.add("  affected: " + (incident.affected().size() - endpoints) + " more");
    }
    String trace = incident.stall().root().traceId();
    if (!trace.isEmpty()) {
      lines.add("  the root's trace id: " + trace);
    }
    return lines;
  }

  private static String victim(Incident.Affected one) {
    return "  affected: "
        + one.site()
        + " waited "
        + duration(one.waitSeconds())
        + (one.refused() > 0 ? ", " + one.refused() + " refused" : "");
  }

  private static String duration(double seconds) {
    return Prose.duration(nanos(seconds));
  }

  private static long nanos(double seconds) {
    return Math.round(seconds * 1e9);
  }
}
