package dev.holdup.cli;

import dev.holdup.base.config.Arguments;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.RemoteAgent;
import dev.holdup.cli.text.IncidentReport;
import dev.holdup.cli.text.LockRow;
import dev.holdup.cli.text.StallReport;
import dev.holdup.export.report.FindingText;
import dev.holdup.export.report.ReportWarmUp;
import dev.holdup.lifecycle.control.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "attach",
    description = "Start watching a running JVM.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar holdup-agent.jar attach 4711",
      "  java -jar holdup-agent.jar attach orders.jar port=off,leak=10s"
    })
final class AttachCommand implements Callable<Integer> {
  private static final int LOCKS_SHOWN = 5;
  private static final int INCIDENTS_SHOWN = 3;
  private static final Duration SETTLING = Duration.ofMillis(1200);

  @Parameters(index = "0", paramLabel = "TARGET", description = Holdup.TARGET)
  String target = "";

  @Parameters(
      index = "1..*",
      paramLabel = "KEY=VALUE",
      description = "The agent's options, such as port=0, leak=10s or config=FILE.")
  List<String> options = new ArrayList<>();

  private final Path jar;
  private final PrintWriter out;
  private final PrintWriter err;
  private Instant lastProgress = Instant.MIN;

  AttachCommand(Path jar, PrintWriter out, PrintWriter err) {
    this.jar = jar;
    this.out = out;
    this.err = err;
  }

  /**
   * Takes the arguments if they are only this command's name, a target and the agent's options.
   * Such an attach does without picocli, which takes 0.4 s to set up on a busy machine.
   */
  boolean takesPlain(String... arguments) {
    List<String> words = List.of(arguments);
    if (words.size() < 2
        || !words.get(0).equals("attach")
        || words.stream().anyMatch(word -> word.startsWith("-"))) {
      return false;
    }
    target = words.get(1);
    options = words.subList(2, words.size());
    return true;
  }

  @Override
  public Integer call() throws Failure, IOException, InterruptedException {
    List<String> problems = new ArrayList<>();
    String checked =
        Arguments.forAttach(String.join(",", options), Path.of("").toAbsolutePath(), problems::add);
    if (!problems.isEmpty()) {
      problems.forEach(new Log(err::println)::line);
      throw new Failure(ExitCode.USAGE, "nothing was attached; correct the options and try again");
    }
    Jvm jvm = Jvms.find(target);
    BackgroundTask.start(ReportWarmUp::read);
    RemoteAgent agent = new RemoteAgent(jvm);
    Wire.Message answer = agent.attach(jar, checked, this::progress);
    if (answer.word().equals(Wire.UNCHANGED)) {
      say("Already attached to " + jvm.describe() + ", and nothing was changed.");
      say("Holdup " + answer.text());
      listIncidents(agent.snapshot());
      say("To change its options, detach first.");
    } else {
      say("Attached to " + jvm.describe() + ".");
      say("Holdup " + answer.text());
      summarise(settled(agent));
      say("Next: top %s, report %<s or detach %<s".formatted(jvm.pid()));
    }
    return ExitCode.OK.code;
  }

  /** Prints the first and the last progress message, and at most two a second between them. */
  private void progress(String fraction) {
    Instant now = Instant.now();
    if (fraction.matches("(\\d+)/\\1") || now.isAfter(lastProgress.plus(Duration.ofMillis(500)))) {
      lastProgress = now;
      err.println("Rewriting classes: " + Log.printable(fraction));
    }
  }

  /**
   * Takes a snapshot. If threads are queueing it takes a later one, because waits count from the
   * attach and a queue becomes a stall only after a second.
   */
  private static Snapshot settled(RemoteAgent agent)
      throws Failure, IOException, InterruptedException {
    Snapshot first = agent.snapshot();
    if (first.locks().stream()
        .noneMatch(
            lock ->
                lock.waiters() > 0 || (lock.permits() != null && lock.permits().exhausted() > 0))) {
      return first;
    }
    Thread.sleep(SETTLING.toMillis());
    return agent.snapshot();
  }

  private void summarise(Snapshot snapshot) {
    List<Finding> findings = snapshot.findings().stream().filter(Finding::active).toList();
    List<LockRow> awaited =
        LockRow.since(snapshot).stream().filter(row -> row.lock().waiters() > 0).toList();
    say(
        "Classes rewritten: %s. Threads waiting: %s. Findings: %s.%s"
            .formatted(
                snapshot.health().counts().getOrDefault(Health.Count.CLASSES_REWRITTEN, 0L),
                snapshot.locks().stream().mapToInt(LockSnapshot::waiters).sum(),
                findings.size(),
                snapshot.incidents().isEmpty()
                    ? ""
                    : " Incidents: " + snapshot.incidents().size() + "."));
    for (Stall stall : snapshot.stalls()) {
      say("  " + StallReport.summary(stall));
    }
    listIncidents(snapshot);
    for (Finding finding : findings) {
      say("  " + FindingText.headline(finding) + " at " + finding.site());
    }
    for (LockRow row : awaited.stream().limit(LOCKS_SHOWN).toList()) {
      say("  " + row.lock().waiters() + " waiting for " + row.lock().lock() + ": " + row.holder());
    }
  }

  private void listIncidents(Snapshot snapshot) {
    IncidentReport.summary(snapshot, INCIDENTS_SHOWN).forEach(line -> say("  " + line));
  }

  private void say(String line) {
    out.println(Log.printable(line));
  }
}
