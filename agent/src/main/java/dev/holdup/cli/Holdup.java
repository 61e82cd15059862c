package dev.holdup.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.log.Log;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line's root. */
@Command(
    name = "java -jar holdup-agent.jar",
    description = "Shows who waits for which lock or permit in a running JVM, and who holds it.",
    synopsisSubcommandLabel = "COMMAND",
    abbreviateSynopsis = true,
    exitCodeListHeading = "%nExit codes:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar holdup-agent.jar list",
      "  java -jar holdup-agent.jar attach orders.jar leak=10s",
      "  java -jar holdup-agent.jar top orders.jar",
      "  java -jar holdup-agent.jar report 4711 --fail-on deadlock,permit_leak",
      "  java -jar holdup-agent.jar detach 4711",
      "  java -javaagent:holdup-agent.jar=port=9477 -jar orders.jar"
    })
public final class Holdup {
  static final String TARGET = "A pid, or an unambiguous part of a main class or jar name.";
  static final String ALL = "Also list the locks that made nobody wait.";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Holdup() {}

  /** Called by the entry point, by reflection. Returns the exit code. */
  public static int run(String[] arguments, File jar, String version) {
    return run(
        arguments,
        jar.toPath(),
        version,
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8));
  }

  static int run(String[] arguments, Path jar, String version, PrintWriter out, PrintWriter err) {
    Log log = new Log(err::println);
    AttachCommand attach = new AttachCommand(jar, out, err);
    if (attach.takesPlain(arguments)) {
      return callAlone(attach, log, err);
    }
    CommandLine line =
        new CommandLine(new Holdup())
            .addSubcommand(new ListCommand(out, log))
            .addSubcommand(attach)
            .addSubcommand(new TopCommand(out))
            .addSubcommand(new ReportCommand(out))
            .addSubcommand(new ProfileCommand(out))
            .addSubcommand(new DetachCommand(out))
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((problem, given) -> misuse(problem, log))
            .setExecutionExceptionHandler((problem, command, parsed) -> fail(problem, log));
    Map<String, String> codes = new LinkedHashMap<>();
    for (ExitCode exit : ExitCode.values()) {
      codes.put(Integer.toString(exit.code), exit.meaning);
    }
    line.getCommandSpec().version("Holdup " + version).usageMessage().exitCodeList(codes);
    if (arguments.length == 0) {
      line.usage(err);
      return ExitCode.USAGE.code;
    }
    return line.execute(arguments);
  }

  /** Ends as picocli would, whatever the command throws. */
  private static int callAlone(AttachCommand attach, Log log, PrintWriter err) {
    try {
      try {
        return attach.call();
      } catch (Failure | IOException problem) {
        return fail(problem, log);
      }
    } catch (Exception bug) {
      bug.printStackTrace(err);
      return CommandLine.ExitCode.SOFTWARE;
    }
  }

  private static int misuse(ParameterException problem, Log log) {
    log.line(
        problem.getMessage()
            + "; see "
            + problem.getCommandLine().getCommandSpec().qualifiedName()
            + " --help");
    return ExitCode.USAGE.code;
  }

  private static int fail(Exception problem, Log log) throws Exception {
    if (problem instanceof Failure failure) {
      log.line(String.valueOf(failure.getMessage()));
      return failure.exit().code;
    }
    if (problem instanceof IOException) {
      log.line(
          "could not read from the target: "
              + problem
              + "; the list command shows if it still runs");
      return ExitCode.FAILED.code;
    }
    throw problem;
  }
}
