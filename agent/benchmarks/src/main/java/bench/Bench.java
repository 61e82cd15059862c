package bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
    name = "holdup-bench",
    description =
        "Measures the JDK that runs it, with the agent of this build or -Dagent.jar=FILE.",
    subcommands = {
      AttachCommand.class,
      EmptyCommand.class,
      HotPathCommand.class,
      KafkaCommand.class,
      ProgramsCommand.class,
      ScaleCommand.class,
      ScrapeCommand.class,
      ServiceCommand.class,
      StartCommand.class,
      ThreadsCommand.class
    },
    showDefaultValues = true,
    scope = ScopeType.INHERIT)
public final class Bench {
  @Option(names = "--help", usageHelp = true, scope = ScopeType.INHERIT, description = "Show this.")
  boolean help;

  private Bench() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    Path built = Path.of(System.getProperty("java.class.path"), "../../../target/holdup-agent.jar");
    String agent = System.getProperty("agent.jar", built.toAbsolutePath().normalize().toString());
    if (!Files.isRegularFile(Path.of(agent))) {
      System.err.println("There is no agent at " + agent + ". Build it, or give -Dagent.jar=FILE.");
      System.exit(2);
    }
    System.setProperty("agent.jar", agent);
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(Setup.class, Lineup::named)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }
}
