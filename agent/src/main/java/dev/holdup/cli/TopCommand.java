package dev.holdup.cli;

import dev.holdup.base.model.Snapshot;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.RemoteAgent;
import dev.holdup.cli.text.Overview;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "top",
    description = {
      "Show the stalls, the incidents, the findings, and the locks that make threads wait now.",
      "It refreshes until q or Ctrl-C. When piped, it prints one interval."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar holdup-agent.jar top 4711",
      "  java -jar holdup-agent.jar top orders.jar --interval 10 > locks.txt"
    })
final class TopCommand implements Callable<Integer> {
  private static final double SHORTEST_SECONDS = 0.1;
  private static final double LONGEST_SECONDS = 3600;

  @Parameters(paramLabel = "TARGET", description = Holdup.TARGET)
  String target = "";

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      description = "The time that each table covers. The default is 1.")
  double seconds = 1;

  @Option(names = "--all", description = Holdup.ALL)
  boolean all;

  private final PrintWriter out;

  TopCommand(PrintWriter out) {
    this.out = out;
  }

  @Override
  public Integer call() throws Failure, IOException, InterruptedException {
    if (!(seconds >= SHORTEST_SECONDS && seconds <= LONGEST_SECONDS)) {
      throw new Failure(ExitCode.USAGE, "--interval " + seconds + ": expected 0.1 to 3600 seconds");
    }
    Duration interval = Duration.ofMillis(Math.round(seconds * 1000));
    Jvm jvm = Jvms.find(target);
    RemoteAgent agent = new RemoteAgent(jvm);
    Snapshot before = agent.snapshot();
    if (!Terminal.isPresent()) {
      Thread.sleep(interval.toMillis());
      Snapshot now = agent.snapshot();
      Overview.PLAIN.of(jvm.describe(), before, now, all).forEach(out::println);
      return ExitCode.OK.code;
    }
    try (Terminal terminal = new Terminal(out)) {
      terminal.draw(terminal.overview().of(jvm.describe(), null, before, all));
      while (!terminal.quitsWithin(interval)) {
        Snapshot now = agent.snapshot();
        terminal.draw(terminal.overview().of(jvm.describe(), before, now, all));
        before = now;
      }
    }
    return ExitCode.OK.code;
  }
}
