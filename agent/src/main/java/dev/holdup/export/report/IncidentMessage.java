package dev.holdup.export.report;

import com.google.gson.stream.JsonWriter;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Stall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One message of the log about an incident. Each has the times, the damage and the cause, since any
 * may be the last that the JVM writes.
 *
 * @param newRoot whether the log has yet to show this root. JSON shows it every time
 */
record IncidentMessage(Incident incident, Incident.Change change, boolean newRoot) {
  private static final int ENDPOINTS = 3;

  String text() {
    Stall stall = incident.stall();
    List<String> lines = new ArrayList<>();
    String start = "incident " + incident.id() + ' ' + news();
    if (change == Incident.Change.BEGAN) {
      lines.add(start + ": " + stall.message());
      lines.add("  after " + IncidentText.length(incident) + ": " + IncidentText.damage(incident));
    } else {
      lines.add(
          start
              + ", "
              + IncidentText.length(incident)
              + " after it began at "
              + IncidentText.time(incident.started())
              + ": "
              + IncidentText.damage(incident));
      lines.add("  at its worst: " + stall.message());
    }
    lines.addAll(IncidentText.details(incident, ENDPOINTS));
    if (newRoot && !stall.root().stack().isEmpty()) {
      lines.add("  the root, " + stall.root().state() + ':');
      List<String> stack = stall.root().stack();
      lines.addAll(
          StackText.of(
              stack, StackText.withOwnCallers(stack, stall.root().site()), EventLog.FRAMES));
    }
    if (change == Incident.Change.ENDED && incident.times() > 1) {
      lines.add(
          "  this stall keeps coming back, so not every repeat is logged; a last line will have the totals");
    }
    return lines.stream().map(Log::printable).collect(Collectors.joining(System.lineSeparator()));
  }

  private String news() {
    String now = IncidentText.time(IncidentText.latest(incident));
    return switch (change) {
      case BEGAN -> "began at " + IncidentText.time(incident.started());
      case WORSENED -> "goes on at " + now;
      case RESUMED -> "is back at " + now;
      case ENDED -> "ended at " + now;
      case CLOSED -> "ended for good at " + now;
      case CUT_SHORT -> "was still open when the agent stopped at " + now;
    };
  }

  /**
   * Writes the report's fields, with the root's stack in place of the whole stall: log collectors
   * split or drop a very long line.
   */
  void writeFields(JsonWriter json) throws IOException {
    Stall.Root root = incident.stall().root();
    json.name("event").value("incident_" + change.label());
    RecordJson.write(json.name("time"), IncidentText.latest(incident));
    RecordJson.writeFields(json, incident, "stall");
    RecordJson.write(json.name("stack"), root.stack());
    if (!root.traceId().isEmpty()) {
      json.name("trace_id").value(root.traceId());
    }
  }
}
