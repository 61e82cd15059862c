package dev.holdup.docs;

import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Incident;
import dev.holdup.export.report.FindingLog;
import dev.holdup.export.report.IncidentLog;
import dev.holdup.export.report.PlayedIncident;
import dev.holdup.export.report.RichReport;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the log begins a finding or an incident, learnt from what it prints for fixtures. */
final class LogLayouts {
  private static final String TYPE =
      Stream.of(FindingType.values())
          .map(FindingType::label)
          .collect(Collectors.joining("|", "(?:", ")"));

  /** The patterns of the parts that differ from one message to the next. */
  private static final List<String> FIELDS =
      List.of(
          TYPE,
          "(?:confirmed|suspected)",
          "\\d{4}-\\S+Z",
          "[\\d.]+ (?:s|min)\\b(?: \\([^)]*\\))?",
          "\\d+");

  /** A lock's name can have spaces, as {@code virtual thread carriers} has. */
  private static final String LOCK = "\\S+(?: \\S+){0,2}";

  private static final Pattern START =
      Pattern.compile("holdup: (?:incident \\d|" + TYPE + ").*?(?=\\.\\.\\.|holdup: |$)");

  private final List<Pattern> layouts = new ArrayList<>();

  LogLayouts() {
    Finding finding = RichReport.snapshot().findings().get(0);
    new FindingLog(LogFormat.TEXT, new Log(text -> learn(text, finding))).found(finding, null);
    for (Incident.Change change : Incident.Change.values()) {
      Log log = new Log(text -> learn(text, finding));
      try (IncidentLog incidents = new IncidentLog(LogFormat.TEXT, log, () -> 0)) {
        new PlayedIncident(1, incidents, () -> 0).tell(change);
      }
    }
  }

  /** Keeps the first line, up to the free text of its message. */
  private void learn(String printed, Finding finding) {
    String line = printed.lines().findFirst().orElseThrow();
    String stall = RichReport.snapshot().incidents().get(0).stall().message();
    String fixed = line.replace(finding.message(), "").replace(stall, "");
    List<String> found = new ArrayList<>(FIELDS);
    found.addAll(List.of(Pattern.quote(finding.site()), Pattern.quote(finding.lock())));
    List<String> wanted = new ArrayList<>(FIELDS);
    wanted.addAll(List.of("\\S+", LOCK));

    Matcher fields = Pattern.compile("(" + String.join(")|(", found) + ")").matcher(fixed);
    String layout =
        fields.replaceAll(
            field -> Matcher.quoteReplacement("\\E" + wanted.get(group(field) - 1) + "\\Q"));
    layouts.add(Pattern.compile("\\Q" + layout + "\\E"));
  }

  private static int group(MatchResult match) {
    int group = 1;
    while (match.group(group) == null) {
      group++;
    }
    return group;
  }

  /** The sample's findings and incidents that do not begin as the log's do, as far as they go. */
  List<String> unknown(String sample) {
    return START
        .matcher(sample.replaceAll("\\s+", " "))
        .results()
        .map(MatchResult::group)
        .filter(message -> layouts.stream().noneMatch(layout -> fits(layout.matcher(message))))
        .toList();
  }

  private static boolean fits(Matcher message) {
    return message.lookingAt() || message.hitEnd();
  }
}
