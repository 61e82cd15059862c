package dev.holdup.cli.text;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.export.report.FindingText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Lays out {@code top}: the stalls, the incidents, the findings and the table of locks. Every line
 * passes through {@link #line}, which makes it safe for a terminal and cuts it to the width.
 */
public record Overview(int width, int height, boolean colour) {
  private static final int ENDLESS = Integer.MAX_VALUE;

  /** For a pipe or a file, where nothing is cut: people search it for whole names. */
  public static final Overview PLAIN = new Overview(ENDLESS, ENDLESS, false);

  private static final String FIGURES = " %6s %7s %6s %8s %8s %9s";
  private static final int FIGURES_WIDTH = 50;
  private static final int NARROWEST_NAME = 12;

  /** The width of the name column that, with the figures, makes a line of 80 columns. */
  private static final int USUAL_NAME = 30;

  /** The name column grows no wider than this. In a pipe, a longer name shifts only its own row. */
  private static final int WIDEST_PADDING = 100;

  private static final int PAST_INCIDENTS = 3;

  private static final String CUT = "..";

  private enum Style {
    PLAIN(""),
    BOLD("1"),
    FAINT("2"),
    HEADING("7"),
    CONFIRMED("1;31"),
    SUSPECTED("33");

    final String code;

    Style(String code) {
      this.code = code;
    }
  }

  /** Without an earlier snapshot of the same agent, the figures are those since its start. */
  public List<String> of(String source, @Nullable Snapshot before, Snapshot now, boolean all) {
    String period = "since the start";
    List<LockRow> rows = LockRow.since(now);
    if (before != null && before.started().equals(now.started())) {
      period = "last " + Figures.time(LockRow.seconds(before.time(), now.time()));
      rows = LockRow.between(before, now);
    }
    List<String> lines = new ArrayList<>();
    String watched = Figures.time(LockRow.seconds(now.started(), now.time()));
    String times = "  watched for " + watched + ", showing " + period;
    lines.add(line(Style.BOLD, tail(Log.printable(source), width - times.length()) + times));
    lines.addAll(stalls(now.stalls(), Math.max(3, height / 3)));
    lines.addAll(incidents(now, Math.max(3, (height - lines.size()) / 4)));
    List<String> findings = findings(now.findings(), Math.max(2, (height - lines.size()) / 2));
    lines.addAll(findings);
    List<String> allClear =
        findings.isEmpty() && now.incidents().isEmpty()
            ? List.of("", line(Style.FAINT, "No active findings."))
            : List.of();
    List<LockRow> shown = LockRow.shown(rows, now, all);
    lines.addAll(table(shown, rows.size() - shown.size(), height - lines.size() - allClear.size()));
    lines.addAll(allClear);
    return lines.subList(0, Math.max(0, Math.min(lines.size(), height)));
  }

  /**
   * A heading, and for each lock a line of figures and perhaps one for its holder.
   *
   * @param quiet how many locks were left out because nobody waited for them
   */
  List<String> table(List<LockRow> rows, int quiet, int room) {
    int longest = rows.stream().mapToInt(row -> columns(Log.printable(row.name()))).max().orElse(0);
    int column = Math.min(Math.max(USUAL_NAME, longest), Math.min(WIDEST_PADDING, nameRoom()));
    List<String> lines = new ArrayList<>();
    lines.add(
        line(
            Style.HEADING,
            name("LOCK and HOLDER", column)
                + FIGURES.formatted(
                    "WAIT/S", "WAITERS", "WAITED", "P99 WAIT", "P99 HOLD", "PERMITS")));
    if (rows.isEmpty()) {
      lines.add(line(Style.FAINT, "No thread had to wait for a lock or a permit in this time."));
    }
    for (int i = 0; i < rows.size(); i++) {
      List<String> entry = entry(rows.get(i), column);
      if (lines.size() + entry.size() + (i + 1 < rows.size() ? 1 : 0) > room) {
        lines.add(line(Style.FAINT, "and " + (rows.size() - i) + " more"));
        return lines;
      }
      lines.addAll(entry);
    }
    if (quiet > 0 && lines.size() < room) {
      String locks = Prose.counted(quiet, "lock");
      lines.add(line(Style.FAINT, "Left out: " + locks + " with no waiting, which --all lists."));
    }
    return lines;
  }

  private List<String> entry(LockRow row, int column) {
    double waiting = row.waitingPerSecond();
    String rate = waiting >= 10 ? Figures.count(Math.round(waiting)) + "s" : Figures.time(waiting);
    String figures =
        FIGURES.formatted(
            row.instead().isEmpty() ? rate : "?",
            Figures.count(row.lock().waiters()),
            Figures.share(Figures.total(row.waits()), row.attempts()),
            Figures.p99(row.waits()),
            Figures.p99(row.holds()),
            Figures.permits(row.lock().permits()));
    List<String> notes = new ArrayList<>();
    if (!row.instead().isEmpty()) {
      notes.add(row.instead());
    } else if (row.refused() > 0) {
      notes.add(Figures.count(row.refused()) + " refused");
    }
    if (!row.holder().isEmpty()) {
      notes.add(row.holder());
    }
    String first =
        line(
            row.lock().waiters() > 0 ? Style.BOLD : Style.PLAIN,
            name(row.name(), column) + figures);
    return notes.isEmpty()
        ? List.of(first)
        : List.of(first, line(Style.FAINT, "  " + String.join("; ", notes)));
  }

  /** As many as there is room for, each sentence wrapped to the width. */
  private List<String> stalls(List<Stall> stalls, int room) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < stalls.size(); i++) {
      List<String> entry =
          new ArrayList<>(List.of(line(Style.CONFIRMED, StallReport.headline(stalls.get(i)))));
      wrapped(Log.printable(stalls.get(i).message()))
          .forEach(part -> entry.add(line(Style.PLAIN, part)));
      if (i > 0 && lines.size() + entry.size() >= room) {
        lines.add(
            line(
                Style.FAINT, "and " + (stalls.size() - i) + " more, which the report command has"));
        break;
      }
      lines.addAll(entry.subList(0, Math.min(entry.size(), room)));
    }
    return lines;
  }

  /** Two lines each: the open ones, and then the latest few. */
  private List<String> incidents(Snapshot now, int room) {
    List<Incident> all = now.incidents();
    if (all.isEmpty()) {
      return List.of();
    }
    long worthShowing = all.stream().filter(Incident::isOpen).count() + PAST_INCIDENTS;
    List<Incident> shown = all.stream().limit(Math.min(worthShowing, (room - 1) / 2)).toList();
    String part = shown.size() < all.size() ? ", " + shown.size() + " shown" : "";
    List<String> lines = new ArrayList<>();
    lines.add(
        line(Style.BOLD, IncidentReport.count(all) + part + "; the report command explains them"));
    for (Incident incident : shown) {
      Style style = incident.isOpen() ? Style.CONFIRMED : Style.SUSPECTED;
      lines.add(line(style, IncidentReport.headline(incident, now.time())));
      lines.add(
          line(
              Style.PLAIN,
              "  on " + tail(Log.printable(IncidentReport.place(incident)), width - 5)));
    }
    return lines;
  }

  private List<String> wrapped(String text) {
    List<String> lines = new ArrayList<>();
    String line = " ";
    for (String word : text.split(" ", -1)) {
      if (!line.isBlank() && columns(line) + 1L + columns(word) > width) {
        lines.add(line);
        line = " ";
      }
      line += ' ' + word;
    }
    lines.add(line);
    return lines;
  }

  private List<String> findings(List<Finding> all, int room) {
    List<Finding> active =
        all.stream().filter(Finding::active).sorted(Finding.mostUrgentFirst()).toList();
    if (active.isEmpty()) {
      return List.of();
    }
    int shown = Math.min(active.size(), (room - 2) / 2);
    List<String> lines = new ArrayList<>();
    lines.add(
        line(
            Style.BOLD,
            String.format(
                Locale.ROOT,
                "FINDINGS: %d active%s; the report command has their stacks",
                active.size(),
                shown < active.size() ? ", " + shown + " shown" : "")));
    for (Finding finding : active.subList(0, shown)) {
      boolean confirmed = finding.confidence() == Confidence.CONFIRMED;
      lines.add(line(confirmed ? Style.CONFIRMED : Style.SUSPECTED, FindingText.headline(finding)));
      lines.add(line(Style.PLAIN, "  at " + tail(Log.printable(finding.site()), width - 5)));
    }
    lines.add("");
    return lines;
  }

  private int nameRoom() {
    return Math.max(NARROWEST_NAME, width - FIGURES_WIDTH);
  }

  /** A name too long for the window loses its start, since the class and field are at its end. */
  private String name(String name, int column) {
    String shown = tail(Log.printable(name), width == ENDLESS ? ENDLESS : column);
    return shown + " ".repeat(Math.max(0, column - columns(shown)));
  }

  private String line(Style style, String text) {
    String shown = Log.printable(text);
    if (columns(shown) > width) {
      shown = fitting(shown, width - CUT.length()) + CUT;
    }
    return colour && style != Style.PLAIN ? "\033[" + style.code + "m" + shown + "\033[0m" : shown;
  }

  private static String tail(String text, int columns) {
    if (columns(text) <= columns) {
      return text;
    }
    String end = reversed(fitting(reversed(text), columns - CUT.length()));
    return CUT + (end.startsWith(".") ? end.substring(1) : end);
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  /** The longest start of the text that takes no more than this many columns. */
  private static String fitting(String text, int columns) {
    int end = 0;
    for (int left = columns; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      left -= columns(text.codePointAt(end));
      if (left < 0) {
        break;
      }
    }
    return text.substring(0, end);
  }

  private static int columns(String text) {
    return text.codePoints().map(Overview::columns).sum();
  }

  /** East Asian scripts and emoji, which take two columns, begin here; few narrow ones follow. */
  private static int columns(int codePoint) {
    return codePoint >= 0x2E80 ? 2 : 1;
  }
}
