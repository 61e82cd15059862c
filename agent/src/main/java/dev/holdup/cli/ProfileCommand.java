package dev.holdup.cli;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Profile;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvms;
import dev.holdup.cli.jvm.RemoteAgent;
import dev.holdup.cli.text.Comparison;
import dev.holdup.cli.text.Figures;
import dev.holdup.export.profile.Collapsed;
import dev.holdup.export.profile.ProfileFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "profile",
    description = "Save waiting time by call path, or compare two saved profiles.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  java -jar holdup-agent.jar profile 4711 --seconds 30 -o before.txt",
      "  java -jar holdup-agent.jar profile 4711 --view holders -o flames.html",
      "  java -jar holdup-agent.jar profile 4711 -o waits.pb.gz",
      "  java -jar holdup-agent.jar profile before.txt after.txt"
    })
final class ProfileCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description = Holdup.TARGET + " Or a saved profile.")
  String target = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "AFTER",
      description = "A later saved profile to compare the first with.")
  @Nullable String after;

  @Option(
      names = "--view",
      paramLabel = "VIEW",
      description = "Whose call paths: waiters (the default) or holders.")
  @Nullable String view;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Record for this long. The default is all since the agent started.")
  @Nullable Integer seconds;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "A flame graph for .html, pprof for .pb.gz or .pprof, and else collapsed stacks.")
  @Nullable Path output;

  private final PrintWriter out;

  ProfileCommand(PrintWriter out) {
    this.out = out;
  }

  @Override
  public Integer call() throws Failure, IOException, InterruptedException {
    boolean saved = after != null || UserFiles.isMeant(target, "html?|txt|collapsed|pprof|pb|gz");
    if (saved && (view != null || seconds != null)) {
      throw new Failure(
          ExitCode.USAGE, "--view and --seconds are for a running JVM, not a saved profile");
    } else if (after != null && output != null) {
      throw new Failure(
          ExitCode.USAGE, "a comparison is printed; redirect it instead of giving -o");
    } else if (output != null) {
      UserFiles.checkWritable(output);
    }
    if (after != null) {
      Comparison.of(read(target), read(after)).forEach(out::println);
    } else {
      write(saved ? read(target) : record());
    }
    return ExitCode.OK.code;
  }

  private void write(Profile profile) throws Failure, IOException {
    if (output == null) {
      out.print(Collapsed.write(profile));
    } else {
      UserFiles.write(output, ProfileFormat.of(output.toString()).write(profile));
      double waited = profile.micros().values().stream().mapToDouble(micros -> micros / 1e6).sum();
      out.println(Log.printable("Saved " + Figures.time(waited) + " of waiting as " + output));
    }
    if (out.checkError()) {
      throw new Failure(
          "the profile could not be written in full; the disk is full, or the pipe was closed");
    }
  }

  private Profile record() throws Failure, IOException, InterruptedException {
    Profile.View whose =
        Profile.View.named(Objects.requireNonNullElse(view, "waiters"))
            .orElseThrow(
                () ->
                    new Failure(
                        ExitCode.USAGE, "--view " + view + ": expected waiters or holders"));
    if (seconds != null && (seconds < 1 || seconds > Profile.LONGEST)) {
      throw new Failure(
          ExitCode.USAGE, "--seconds " + seconds + ": expected 1 to " + Profile.LONGEST);
    }
    RemoteAgent agent = new RemoteAgent(Jvms.find(target));
    Profile first = Collapsed.read(agent.profile(whose));
    if (seconds == null) {
      return first;
    }
    Thread.sleep(seconds * 1000L);
    return Collapsed.read(agent.profile(whose)).since(first);
  }

  private static Profile read(String file) throws Failure {
    ProfileFormat format = ProfileFormat.of(file);
    try {
      return format.read(UserFiles.read(file));
    } catch (IOException e) {
      throw new Failure(
          file + " is no profile in the format " + format.label() + ": " + e.getMessage());
    }
  }
}
