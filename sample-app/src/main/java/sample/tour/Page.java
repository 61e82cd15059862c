package sample.tour;

import static sample.tour.RefusedTrace.attribute;
import static sample.tour.RefusedTrace.hex;

import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sample.scene.Scene;

/** Lays the tour out as plain text, 100 columns wide. */
final class Page {
  static final int WIDTH = 100;

  private static final int BAR = 50;
  private static final String COLUMNS = "  %-32s %8s %2s %8s  %s";
  private static final Pattern SHOP_LINE = Pattern.compile("^sample\\.shop\\..*\\((.+):(\\d+)\\)$");

  private final PrintStream out;
  private final Path sources;

  Page(PrintStream out, Path sources) {
    this.out = out;
    this.sources = sources;
  }

  void heading(Scene scene, int number, int of) {
    heading("%s/%s  %s: %s".formatted(number, of, scene.id(), scene.title()));
  }

  private void heading(String title) {
    String heading = "== " + title + " ";
    out.println();
    out.println(heading + "=".repeat(WIDTH - heading.length()));
  }

  void visit(Visit visit) throws IOException {
    String lock = visit.script().lock();
    out.println();
    line("  %-44s %s", "The clients saw", "/metrics: " + lock);
    for (Row row : visit.rows()) {
      String sign = row.disagrees() ? "!=" : row.exact() ? "=" : "";
      line(COLUMNS, "  " + row.seen(), row.seenValue(), sign, row.metricValue(), row.metric());
    }
    out.println();
    paragraph("  ", visit.script().reading());
    visit.stall().ifPresent(stall -> paragraph("  ", "Stall: " + stall.message()));
    if (visit.findings().isEmpty()) {
      line("  No finding.");
    }
    for (Finding finding : visit.findings()) {
      finding(finding);
    }
  }

  private void finding(Finding finding) throws IOException {
    out.println();
    paragraph(
        "  ", "%s (%s) at %s".formatted(finding.type(), finding.confidence(), finding.site()));
    Matcher site = SHOP_LINE.matcher(finding.site());
    if (site.matches()) {
      List<String> file = Files.readAllLines(sources.resolve("sample/shop/" + site.group(1)));
      line("  %5s | %s", site.group(2), file.get(Integer.parseInt(site.group(2)) - 1).strip());
    }
    paragraph("    ", finding.message());
  }

  void incidents(List<Incident> incidents) {
    heading("Incidents: what the agent has kept, now that the scenes are over");
    if (incidents.isEmpty()) {
      line("%n  No incident.");
    }
    incidents.stream().sorted(Comparator.comparingLong(Incident::id)).forEach(this::incident);
  }

  private void incident(Incident incident) {
    out.println();
    paragraph(
        "  ",
        String.format(
            Locale.ROOT,
            "Incident %d at %s: %.0f s%s, up to %d waiting, %d refused",
            incident.id(),
            incident.lock(),
            incident.seconds(),
            incident.isOpen() ? " so far" : "",
            incident.peakWaiters(),
            incident.refused()));
    paragraph("    ", "Root: " + incident.root());
    if (!incident.affected().isEmpty()) {
      List<String> sites = incident.affected().stream().map(Incident.Affected::site).toList();
      paragraph("    ", "Suffered: " + String.join(", ", sites));
    }
    paragraph("    ", "Cause: %s. %s".formatted(incident.cause(), incident.explanation()));
  }

  void trace(RefusedTrace trace) {
    Span request = trace.request();
    Span wait = trace.waiting();
    out.println();
    line("  One refused request, as received over OTLP: trace %s", hex(request.getTraceId()));
    span(request.getName() + " " + attribute(request, "status"), request, request);
    span("  " + wait.getName(), wait, request);
    for (String key :
        List.of("holdup.lock", "holdup.outcome", "holdup.holder.thread", "holdup.holder.site")) {
      line("        %-22s %s", key, attribute(wait, key));
    }
    for (Span.Link link : wait.getLinksList()) {
      line("        %-22s trace %s", "link to the holder", hex(link.getTraceId()));
    }
  }

  private void span(String name, Span span, Span whole) {
    int from = column(span.getStartTimeUnixNano(), whole);
    int to = Math.max(from, column(span.getEndTimeUnixNano(), whole));
    String bar = " ".repeat(from) + "#".repeat(to - from) + " ".repeat(BAR - to);
    line("    %-26s |%s| %7.1f ms", name, bar, nanos(span) / 1e6);
  }

  private static int column(long time, Span whole) {
    long column = Math.round((double) BAR * (time - whole.getStartTimeUnixNano()) / nanos(whole));
    return (int) Math.max(0, Math.min(BAR, column));
  }

  private static long nanos(Span span) {
    return span.getEndTimeUnixNano() - span.getStartTimeUnixNano();
  }

  void paragraph(String indent, String text) {
    StringBuilder line = new StringBuilder();
    for (String word : text.strip().split("\\s+", -1)) {
      if (!line.isEmpty() && indent.length() + line.length() + word.length() > WIDTH) {
        out.println(indent + line.toString().strip());
        line.setLength(0);
      }
      line.append(word).append(' ');
    }
    out.println(indent + line.toString().strip());
  }

  void line(String format, Object... values) {
    out.println(String.format(Locale.ROOT, format, values).stripTrailing());
  }
}
