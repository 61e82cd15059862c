package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.testkit.Launch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka", description = "Kafka brokers that take turns under the same producers.")
final class KafkaCommand implements Callable<Integer> {
  private static final String CONFIG =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$d
      num.partitions=%4$d
      log.dirs=%3$s
      """;

  @Option(names = "--connections", description = "Each waits for a reply before it sends again.")
  int connections = 8;

  @Mixin Lineup lineup = new Lineup(3);
  @Mixin Saturation saturation = new Saturation(15);

  @Override
  public Integer call() throws Exception {
    Table table = lineup.table("A message to a Kafka broker, as a ratio to plain");
    try (Entrants brokers = new Entrants()) {
      Map<Entrant, Client> clients = new HashMap<>();
      for (Setup setup : lineup.starts()) {
        int port = Launch.freePort();
        // This jar's manifest has the broker's libraries.
        Launch launch =
            Launch.command(Kafka.class.getName(), format(port, brokers.newFolder()))
                .libraryOf(Bench.class);
        clients.put(brokers.start(setup, launch), new Producers(port));
      }
      saturation.run(brokers, clients, connections, table);
    }
    return 0;
  }

  /** Prepares a broker's folder, and returns the path of its configuration. */
  private static String format(int port, Path folder) throws IOException {
    Path file = folder.resolve("server.properties");
    String logs = folder.resolve("logs").toString().replace('\\', '/');
    Files.writeString(file, CONFIG.formatted(port, Launch.freePort(), logs, Producers.PARTITIONS));
    String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    if (StorageTool.execute(command, new PrintStream(said, true, UTF_8)) != 0) {
      throw new IOException("Kafka could not format " + folder + ": " + said.toString(UTF_8));
    }
    return file.toString();
  }
}
