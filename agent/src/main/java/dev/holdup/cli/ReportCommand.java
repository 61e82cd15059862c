package dev.holdup.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Snapshot;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.RemoteAgent;
import dev.holdup.cli.text.TextReport;
import dev.holdup.export.http.SavedPage;
import dev.holdup.export.report.ReportJson;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Print what holds the JVM up now, the incidents, the findings, and the locks.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar holdup-agent.jar report 4711",
      "  java -jar holdup-agent.jar report 4711 --json > incident.json",
      "  java -jar holdup-agent.jar report 4711 --html incident.html",
      "  java -jar holdup-agent.jar report incident.json --fail-on permit_leak",
      "  java -jar holdup-agent.jar report load-test.json --fail-on any,incident"
    })
final class ReportCommand implements Callable<Integer> {
  private static final String ANY = "any";

  /** Not part of {@link #ANY}: a correct program has incidents too, on a machine that is slow. */
  private static final String INCIDENT = "incident";

  private static final String SAVE_AGAIN = "; to save a new one, run: report PID --json > FILE";

  @Parameters(paramLabel = "TARGET", description = Holdup.TARGET + " Or a saved report file.")
  String target = "";

  @Option(names = "--json", description = "Print the JSON document.")
  boolean json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Save the live page as one file that opens anywhere.")
  @Nullable Path html;

  @Option(names = "--all", description = Holdup.ALL)
  boolean all;

  @Option(
      names = "--fail-on",
      paramLabel = "TYPE",
      split = ",",
      completionCandidates = FailOnChoices.class,
      description =
          "Exit with 5 if a finding of this type is active or was ever confirmed, or if such a thing was still out at exit: ${COMPLETION-CANDIDATES}. The word any stands for every type of finding, and incident for an incident, open or past.")
  List<String> failOn = new ArrayList<>();

  private final PrintWriter out;

  ReportCommand(PrintWriter out) {
    this.out = out;
  }

  /** What {@code --fail-on} accepts. */
  static final class FailOnChoices implements Iterable<String> {
    static final List<String> WORDS =
        Stream.concat(
                Stream.of(FindingType.values()).map(FindingType::label), Stream.of(ANY, INCIDENT))
            .toList();

    @Override
    public Iterator<String> iterator() {
      return WORDS.iterator();
    }
  }

  @Override
  public Integer call() throws Failure, IOException, InterruptedException {
    Set<String> failing = failing();
    String source = target;
    Map<String, String> answers = new HashMap<>();
    if (html != null) {
      checkPage(html);
    }
    String document;
    if (isFile()) {
      document = saved();
    } else {
      Jvm jvm = Jvms.find(target);
      source = jvm.describe();
      RemoteAgent agent = new RemoteAgent(jvm);
      if (html != null) {
        answers.putAll(PageData.of(agent));
      }
      document = agent.report();
    }
    Snapshot snapshot;
    try {
      snapshot = ReportJson.read(new StringReader(document));
    } catch (IOException e) {
      throw new Failure(source + ": " + e.getMessage() + (isFile() ? SAVE_AGAIN : ""));
    }
    if (html != null) {
      answers.put("api/report", document);
      UserFiles.write(html, SavedPage.of(answers).getBytes(UTF_8));
    }
    if (json) {
      out.print(document);
    } else if (html != null) {
      out.println(Log.printable("Saved the page of " + source + " as " + html));
    } else {
      out.println(String.join(System.lineSeparator(), TextReport.of(source, snapshot, all)));
    }
    if (out.checkError()) {
      throw new Failure(
          "the report could not be written in full; the disk is full, or the pipe was closed");
    }
    boolean fails =
        Stream.concat(snapshot.findings().stream(), snapshot.outAtExit().stream())
            .filter(finding -> finding.active() || finding.everConfirmed())
            .anyMatch(
                finding -> failing.contains(ANY) || failing.contains(finding.anyType().label()));
    fails |= failing.contains(INCIDENT) && !snapshot.incidents().isEmpty();
    return fails ? ExitCode.FINDING.code : ExitCode.OK.code;
  }

  private void checkPage(Path page) throws Failure, IOException {
    UserFiles.checkWritable(page);
    if (Files.exists(page)
        && new File(target).exists()
        && Files.isSameFile(page, Path.of(target))) {
      throw new Failure(
          ExitCode.USAGE, "--html would replace the report itself; give another name");
    }
  }

  /** The words of {@code --fail-on}, each as one of {@link FailOnChoices}. */
  private Set<String> failing() throws Failure {
    Set<String> words = new HashSet<>();
    for (String given : failOn) {
      String word = given.strip().toLowerCase(Locale.ROOT).replace('-', '_');
      if (!FailOnChoices.WORDS.contains(word)) {
        throw new Failure(
            ExitCode.USAGE,
            "--fail-on "
                + given
                + " is no type; expected "
                + String.join(", ", FailOnChoices.WORDS));
      }
      words.add(word);
    }
    return words;
  }

  private boolean isFile() {
    return UserFiles.isMeant(target, "json|json\\.kept-\\d+");
  }

  private String saved() throws Failure {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(UserFiles.read(target))).toString();
    } catch (CharacterCodingException e) {
      throw new Failure(target + ": not a Holdup report: it is not text in UTF-8" + SAVE_AGAIN);
    }
  }
}
