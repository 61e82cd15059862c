package dev.holdup.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.UserText;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvm;
import dev.holdup.cli.jvm.Jvms;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = "List the JVMs that this user can reach. It touches none of them.",
    footerHeading = "%nExample:%n",
    footer = "  java -jar holdup-agent.jar list")
final class ListCommand implements Callable<Integer> {
  private static final String ROW = "%8s  %4s  %-6s  %s%n";

  private final PrintWriter out;
  private final Log log;

  ListCommand(PrintWriter out, Log log) {
    this.out = out;
    this.log = log;
  }

  @Override
  public Integer call() throws Failure, IOException {
    List<Jvm> jvms = Jvms.all();
    out.printf(ROW, "PID", "JAVA", "HOLDUP", "MAIN");
    for (Jvm jvm : jvms) {
      out.printf(
          ROW,
          jvm.pid(),
          jvm.release().isPresent() ? Integer.toString(jvm.release().getAsInt()) : "?",
          Files.exists(jvm.address().folder()) ? "yes" : "no",
          Log.printable(jvm.main() + page(jvm)));
    }
    if (jvms.isEmpty()) {
      log.line(
          "this user can reach no JVM; run the command as the JVM's user or as root, and in its container or on the host");
    }
    return ExitCode.OK.code;
  }

  /**
   * The live page's URL, if there is one. It comes last, since scripts read the columns by
   * position.
   */
  private static String page(Jvm jvm) {
    Path file = jvm.address().page();
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      return "  " + new String(in.readNBytes(UserText.LONGEST), UTF_8);
    } catch (IOException gone) {
      return "";
    }
  }
}
