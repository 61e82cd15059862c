package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each attach gets a JVM of its own: whichever came first would leave it recompiling. */
@Command(name = "attach", description = "Attaching to the sample, beside jcmd PID JFR.start.")
final class AttachCommand implements Callable<Integer> {
  private static final Pattern SAFEPOINT = Pattern.compile("Safepoint .* Total: (\\d+) ns");
  private static final Path BIN = Path.of(System.getProperty("java.home"), "bin");

  @Mixin Lineup lineup = new Lineup(2, Setup.JFR, Setup.HOLDUP);

  @Option(
      names = "--load",
      split = ",",
      defaultValue = "0,10",
      description = "Seconds of healthy load, which then goes on; 0 is at rest.")
  List<Integer> loads = List.of();

  /** How long a command took, and the longest that it stopped the JVM. */
  private static final class Timings {
    final Figures seconds = Figures.inPasses("%.2f s", Setup.JFR);
    final Figures pause = Figures.inPasses("%.0f ms", Setup.JFR);

    void time(Setup setup, Path safepoints, String... command)
        throws IOException, InterruptedException {
      int earlier = Files.readString(safepoints).length();
      long start = System.nanoTime();
      Tool.run(List.of(command));
      seconds.add(setup, (System.nanoTime() - start) / 1e9);
      pause.add(
          setup,
          SAFEPOINT
              .matcher(Files.readString(safepoints).substring(earlier))
              .results()
              .mapToDouble(match -> Long.parseLong(match.group(1)) / 1e6)
              .max()
              .orElse(0));
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Setup setup : lineup.setups()) {
      if (setup.agent() == null && !setup.equals(Setup.JFR)) {
        throw new IllegalArgumentException("Only JFR and Holdup can be attached, not " + setup);
      }
    }
    Table table = lineup.table("Attaching to the sample");
    for (int load : loads) {
      Timings attach = new Timings();
      Timings detach = new Timings();
      for (Setup setup : lineup.starts()) {
        measure(setup, load, attach, detach);
      }
      table.row(load == 0 ? "at rest" : "under load", attach.seconds::mean);
      table.row("  as a ratio", attach.seconds::ratio);
      table.row("  longest pause", attach.pause::mean);
      table.row("  detach", detach.seconds::mean);
      table.row("  its longest pause", detach.pause::mean);
    }
    return 0;
  }

  private static void measure(Setup setup, int load, Timings attach, Timings detach)
      throws IOException, InterruptedException {
    try (Entrants one = new Entrants()) {
      int port = Launch.freePort();
      Path log = one.newFolder().resolve("safepoints.log");
      Launch launch = Service.SAMPLE.launch(port).flags("-Xlog:safepoint:file=\"" + log + '"');
      Entrant target = one.start(Setup.PLAIN, launch);
      Service.awaitStart(target);
      if (load > 0) {
        Service.call(port, "POST /scenes/healthy?seconds=" + (load + 120));
        Thread.sleep(load * 1000L);
      }
      String pid = Long.toString(target.jvm().pid());
      Path agent = setup.agent();
      if (agent == null) {
        attach.time(setup, log, BIN.resolve("jcmd").toString(), pid, "JFR.start");
      } else {
        String java = BIN.resolve("java").toString();
        String options = setup.optionsWith(target.port());
        attach.time(setup, log, java, "-jar", agent.toString(), "attach", pid, options);
        Watched.require(target.port());
        detach.time(setup, log, java, "-jar", agent.toString(), "detach", pid);
      }
    }
  }
}
