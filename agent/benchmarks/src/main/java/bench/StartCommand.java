package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "start", description = "The sample's start, and its CPU and memory when idle.")
final class StartCommand implements Callable<Integer> {
  @Mixin Lineup lineup = new Lineup(3);

  @Option(names = "--idle", description = "Seconds of rest to measure; 0 for only the start.")
  int idle = 20;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table = lineup.table("The sample, with a pre-touched heap of 512 MB");
    Figures start = Figures.inPasses("%.2f s", Setup.PLAIN);
    try (Entrants servers = new Entrants()) {
      for (Setup setup : lineup.starts()) {
        Launch launch = Service.SAMPLE.launch(Launch.freePort());
        start.add(setup, Service.awaitStart(servers.start(setup, launch)));
        if (idle == 0) {
          servers.requireWatched();
          servers.endAll();
        }
      }
      table.row("start", start::ratio);
      if (idle > 0) {
        servers.requireWatched();
        table.row("idle CPU, of one core", servers.idleCpu(idle)::difference);
        table.row("resident memory", servers.residentMemory()::difference);
      }
    }
    return 0;
  }
}
