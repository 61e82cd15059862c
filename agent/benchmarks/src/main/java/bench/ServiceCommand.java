package bench;

import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "service", description = "A Spring service, in JVMs that take turns under wrk.")
final class ServiceCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", description = "sample, or orders or quotes, which need PostgreSQL.")
  Service service = Service.SAMPLE;

  @Option(names = "--connections", description = "By default 16 for the sample, and else 4.")
  @Nullable Integer connections;

  @Mixin Lineup lineup = new Lineup(3);
  @Mixin Saturation saturation = new Saturation(30);

  @Override
  public Integer call() throws Exception {
    Table table = lineup.table("A request to " + service + ", as a ratio to plain");
    Postgres database = service == Service.SAMPLE ? null : startDatabase();
    try (Entrants servers = new Entrants()) {
      Figures start = Figures.inPasses("%.2f s", Setup.PLAIN);
      Map<Entrant, Client> clients = new HashMap<>();
      for (Setup setup : lineup.starts()) {
        int port = Launch.freePort();
        Launch launch = service.launch(port);
        if (database != null) {
          // The measured route calls no upstream.
          launch.arguments(database.springArguments()).arguments("--upstream=http://127.0.0.1");
        }
        Entrant server = servers.start(setup, launch);
        start.add(setup, Service.awaitStart(server));
        // wrk would take a redirect for a success.
        for (String route : service.routes()) {
          Service.call(port, route);
        }
        server.settle();
        clients.put(server, new Wrk(port, service.routes(), servers.newFolder()));
      }
      table.row("start", start::ratio);
      saturation.run(
          servers, clients, connections == null ? service.connections : connections, table);
    }
    return 0;
  }

  /** It is a daemon, which Ctrl-C would not reach, so it is stopped when this JVM ends. */
  private static Postgres startDatabase() throws Exception {
    Postgres database = new Postgres();
    Runnable stop =
        () -> {
          try {
            database.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    return database;
  }
}
