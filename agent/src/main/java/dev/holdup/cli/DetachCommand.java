package dev.holdup.cli;

import dev.holdup.base.log.Log;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.RemoteAgent;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "detach",
    description = "Restore the original code, end the agent's threads, free its port.",
    footerHeading = "%nExample:%n",
    footer = "  java -jar holdup-agent.jar detach 4711")
final class DetachCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TARGET", description = Holdup.TARGET)
  String target = "";

  private final PrintWriter out;

  DetachCommand(PrintWriter out) {
    this.out = out;
  }

  @Override
  public Integer call() throws Failure, IOException {
    Jvm jvm = Jvms.find(target);
    new RemoteAgent(jvm).detach();
    out.println(Log.printable("Detached from " + jvm.describe() + "."));
    return ExitCode.OK.code;
  }
}
