package bench;

import bench.Client.Spell;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Option;

/** Servers that take turns under load: first to warm up, and then saturated. */
final class Saturation {
  private static final int WARM_UP_TURN_MILLIS = 1000;
  private static final int BURST_MILLIS = 100;

  @Option(names = "--warm-up", description = "Seconds of light load for each JVM.")
  int warmUp;

  @Option(names = "--age", description = "The warm-up as a whole lasts at least so many seconds.")
  int age = 50;

  @Option(names = "--rounds", description = "Saturated turns for each JVM.")
  int rounds = 20;

  @Option(names = "--turn", description = "Measured milliseconds of a turn, in steps of 100.")
  int turn = 300;

  @Option(names = "--lead-in", description = "Milliseconds of load before those.")
  int leadIn = 100;

  Saturation(int warmUp) {
    this.warmUp = warmUp;
  }

  void run(Entrants servers, Map<Entrant, Client> clients, int connections, Table table)
      throws Exception {
    warmUp(servers, clients, connections, table);
    // In production it is scraped, which also loads the exporter.
    servers.requireWatched();
    saturate(servers, clients, connections, table);
    servers.requireWatched();
    table.row("resident memory", servers.residentMemory()::difference);
  }

  /**
   * One connection leaves a core to the compiler, which needs minutes under saturation. Each turn
   * begins with a burst, so that what only happens under contention is compiled too.
   */
  private void warmUp(Entrants servers, Map<Entrant, Client> clients, int connections, Table table)
      throws Exception {
    int turns = Math.max(warmUp, (age + clients.size() - 1) / clients.size());
    long[] requests = new long[clients.size()];
    double[] seconds = new double[clients.size()];
    double[] cpu = new double[clients.size()];
    List<Entrant> all = servers.all();
    for (int round = 0; round < turns; round++) {
      for (Entrant server : servers.nextRound()) {
        Client client = Objects.requireNonNull(clients.get(server));
        int i = all.indexOf(server);
        cpu[i] -= server.cpuSeconds();
        for (Spell spell :
            List.of(
                client.load(connections, BURST_MILLIS),
                client.load(1, WARM_UP_TURN_MILLIS - BURST_MILLIS))) {
          requests[i] += spell.requests();
          seconds[i] += spell.seconds();
        }
        cpu[i] += server.cpuSeconds();
      }
    }
    Figures time = Figures.together("%.1f us");
    Figures used = Figures.together("%.1f us");
    for (int i = 0; i < all.size(); i++) {
      time.add(all.get(i), 1e6 * seconds[i] / requests[i]);
      used.add(all.get(i), 1e6 * cpu[i] / requests[i]);
    }
    table.row("warm-up: time", time::ratio);
    table.row("warm-up: server's CPU", used::ratio);
  }

  /**
   * A turn's start is not measured: the caches are cold, and an agent spends there what it rations
   * by the second and has saved up while its JVM rested.
   */
  private void saturate(
      Entrants servers, Map<Entrant, Client> clients, int connections, Table table)
      throws Exception {
    Figures time = Figures.together("%.1f us");
    Figures used = Figures.together("%.1f us");
    Figures p99 = Figures.together("%.2f ms");
    Figures compiling = Figures.together("%.1f%%");
    for (int round = 0; round < rounds; round++) {
      for (Entrant server : servers.nextRound()) {
        Client client = Objects.requireNonNull(clients.get(server));
        client.load(connections, leadIn);
        double compiler = server.compilerSeconds();
        double before = server.cpuSeconds();
        Spell spell = client.load(connections, turn);
        double cpu = server.cpuSeconds() - before;
        if (spell.requests() == 0) {
          throw new IllegalStateException(server.setup() + " answered nothing for a whole turn");
        }
        time.add(server, 1e6 * spell.seconds() / spell.requests());
        used.add(server, 1e6 * cpu / spell.requests());
        p99.add(server, spell.p99Millis());
        compiling.add(server, 100 * (server.compilerSeconds() - compiler) / cpu);
      }
    }
    table.row("saturated: time", time::ratio);
    table.row("  each JVM", time::each);
    table.row("  server's CPU", used::ratio);
    table.row("  the JIT's part of it", compiling::mean);
    table.row("  p99", p99::ratio);
  }
}
