package dev.holdup.cli.text;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Party;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.report.FindingText;
import dev.holdup.export.report.IncidentText;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The report as plain text for a ticket. No name or frame is cut short. */
public final class TextReport {
  private static final int FRAMES = 20;
  private static final int THREADS_A_LINE = 3;

  private final List<String> lines = new ArrayList<>();

  private TextReport() {}

  public static List<String> of(String source, Snapshot snapshot, boolean all) {
    TextReport report = new TextReport();
    report.add(
        "Holdup %s report of %s at %s, watched for %s"
            .formatted(
                snapshot.health().version(),
                source,
                snapshot.time().truncatedTo(ChronoUnit.SECONDS),
                Figures.time(LockRow.seconds(snapshot.started(), snapshot.time()))));
    snapshot.stalls().forEach(stall -> report.paragraph(StallReport.of(stall)));
    List<Incident> incidents = snapshot.incidents();
    report.incidents("OPEN", incidents.stream().filter(Incident::isOpen).toList());
    if (incidents.isEmpty() || !snapshot.findings().isEmpty()) {
      report.findings(snapshot.findings());
    }
    if (!snapshot.outAtExit().isEmpty()) {
      report.describe("STILL OUT AT EXIT: " + snapshot.outAtExit().size(), snapshot.outAtExit());
    }
    report.incidents("PAST", incidents.stream().filter(one -> !one.isOpen()).toList());
    List<LockRow> every = LockRow.since(snapshot);
    List<LockRow> rows = LockRow.shown(every, snapshot, all);
    report.paragraph(Overview.PLAIN.table(rows, every.size() - rows.size(), Integer.MAX_VALUE));
    report.demands(snapshot.locks());
    rows.forEach(report::details);
    if (!snapshot.unwatched().isEmpty()) {
      report.paragraph(
          List.of(
              "Left out by the option kinds: " + String.join(", ", snapshot.unwatchedLabels())));
    }
    if (!snapshot.health().skipped().isEmpty()) {
      report.paragraph(
          List.of("Code that runs unchanged, so that its locks may be missing above:"));
      snapshot.health().skipped().forEach(line -> report.add("  " + line));
    }
    return report.lines;
  }

  private void incidents(String which, List<Incident> incidents) {
    if (!incidents.isEmpty()) {
      paragraph(List.of(which + " INCIDENTS: " + incidents.size()));
      incidents.forEach(incident -> paragraph(IncidentReport.of(incident)));
    }
  }

  /** Includes the limits that nobody has waited for, since one of those may be too large. */
  private void demands(List<LockSnapshot> locks) {
    List<String> text = new ArrayList<>();
    for (LockSnapshot lock : locks) {
      LockSnapshot.PeakDemand demand = lock.present().demand();
      if (demand != null) {
        text.add(
            "  %s: %d wanted, limit %d, at %s"
                .formatted(
                    lock.lock(), demand.peak(), demand.limit(), IncidentText.time(demand.time())));
      }
    }
    if (!text.isEmpty()) {
      paragraph(List.of("PEAK DEMAND outside incidents: in use, waiting and refused together"));
      text.forEach(this::add);
    }
  }

  private void findings(List<Finding> findings) {
    long active = findings.stream().filter(Finding::active).count();
    describe(
        findings.isEmpty()
            ? "No findings."
            : "FINDINGS: " + active + " active, " + (findings.size() - active) + " inactive",
        findings);
  }

  private void describe(String heading, List<Finding> findings) {
    paragraph(List.of(heading));
    for (Finding finding : findings.stream().sorted(Finding.mostUrgentFirst()).toList()) {
      paragraph(FindingText.of(finding, FRAMES).lines().toList());
      if (!finding.message().contains(finding.silence())) {
        add("  if this is intended: " + finding.silence());
      }
    }
  }

  private void details(LockRow row) {
    LockSnapshot lock = row.lock();
    paragraph(List.of(lock.lock() + " (" + lock.anyKind().label() + ")"));
    add(
        String.format(
            Locale.ROOT,
            "  acquisitions %d, refused %d%s, waits ended %d, which took %s",
            lock.acquisitions(),
            row.refused(),
            lock.interrupted() > 0 ? ", interrupted " + lock.interrupted() : "",
            lock.waits().count(),
            Figures.time(lock.waits().sumSeconds())));
    Permits permits = lock.permits();
    if (permits != null && Figures.isUnknown(permits)) {
      add("  permits: none available, limit and holders unknown");
    } else if (permits != null) {
      add(
          String.format(
              Locale.ROOT,
              "  permits: limit %d%s, available %d, in use %d%s",
              permits.limit(),
              permits.estimated() ? " (estimated)" : "",
              permits.available(),
              permits.used(),
              permits.holdersUnknown() ? "; some were taken before the attach" : ""));
    }
    lock.blamedSeconds().entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .forEach(
            blame -> add("  waited " + Figures.time(blame.getValue()) + " for " + blame.getKey()));
    parties("holding", lock.holding());
    if (lock.present().holders() > lock.holding().size()) {
      add("  and " + (lock.present().holders() - lock.holding().size()) + " more holding");
    }
    parties("waiting", lock.waiting());
    if (lock.waiters() > lock.waiting().size()) {
      add("  and " + (lock.waiters() - lock.waiting().size()) + " more waiting");
    }
  }

  /** Lists the threads grouped by site, since most of a pool's threads are at the same one. */
  private void parties(String doing, List<Party> parties) {
    for (String site : parties.stream().map(Party::site).distinct().toList()) {
      add("  " + doing + (site.isEmpty() ? "" : " at " + site) + ":");
      List<String> threads =
          parties.stream()
              .filter(party -> party.site().equals(site))
              .map(party -> party.thread() + " (" + Figures.time(party.seconds()) + ")")
              .toList();
      for (int from = 0; from < threads.size(); from += THREADS_A_LINE) {
        int to = Math.min(from + THREADS_A_LINE, threads.size());
        add("    " + String.join(", ", threads.subList(from, to)));
      }
    }
  }

  private void paragraph(List<String> text) {
    add("");
    text.forEach(this::add);
  }

  private void add(String line) {
    lines.add(Log.printable(line));
  }
}
