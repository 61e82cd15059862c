package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import bench.Entrants.Entrant;
import dev.holdup.testkit.Launch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "kafka", description = "Kafka brokers that take turns under the same producers.")
final class KafkaCommand implements Callable<Integer> {
  private static final Duration LEAD_IN = Duration.ofMillis(200);
  private static final Duration MEASURED = Duration.ofMillis(500);
  private static final String CONFIG =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$d
      num.partitions=4
      log.dirs=%3$s
      """;

  @Option(names = "--setups", split = ",", defaultValue = Setup.ALL, description = Setup.HELP)
  List<Setup> chosen = List.of();

  @Option(names = "--warm-up", description = "Seconds of load for each broker beforehand.")
  int warmUp = 40;

  @Option(names = "--rounds", description = "Turns of 0.7 s for each broker.")
  int rounds = 30;

  @Override
  public Integer call() throws Exception {
    Set<Setup> setups = Setup.withPlain(chosen);
    Paired throughput = new Paired("%.0f /s");
    Paired p99 = new Paired("%.2f ms");
    Map<Setup, Producers> clients = new EnumMap<>(Setup.class);
    try (Entrants brokers = new Entrants()) {
      for (Setup setup : setups) {
        int port = Launch.freePort();
        // This jar's manifest has the broker's libraries.
        brokers.start(
            setup, Launch.command(Kafka.class.getName(), format(port)).libraryOf(Bench.class));
        Producers producers = new Producers(port);
        clients.put(setup, producers);
        producers.send(Duration.ofSeconds(warmUp));
      }
      for (int round = 0; round < rounds; round++) {
        for (Entrant broker : brokers.nextRound()) {
          Producers producers = Objects.requireNonNull(clients.get(broker.setup()));
          producers.send(LEAD_IN);
          Producers.Spell spell = producers.send(MEASURED);
          throughput.add(broker.setup(), spell.perSecond());
          p99.add(broker.setup(), spell.p99Millis());
        }
      }
      for (Entrant broker : brokers.nextRound()) {
        if (broker.setup() == Setup.HOLDUP) {
          Watched.require("org.apache.kafka.", broker.port());
        }
      }
      clients.values().forEach(Producers::close);
    }
    Table table = new Table("A broker's figures as a ratio to plain: median (quartiles)", setups);
    table.row("messages", throughput::ratio);
    table.row("p99", p99::ratio);
    return 0;
  }

  /** Prepares a broker's folder, and returns the path of its configuration. */
  private static String format(int port) throws IOException {
    Path folder = Files.createTempDirectory(Scratch.folder(), "kafka");
    Path file = folder.resolve("server.properties");
    String logs = folder.resolve("logs").toString().replace('\\', '/');
    Files.writeString(file, CONFIG.formatted(port, Launch.freePort(), logs));
    String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    if (StorageTool.execute(command, new PrintStream(said, true, UTF_8)) != 0) {
      throw new IOException("Kafka could not format " + folder + ": " + said.toString(UTF_8));
    }
    return file.toString();
  }
}
