package programs.servers;

import static programs.servers.Load.await;
import static programs.servers.Load.check;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** A single KRaft node with one producer, and one consumer for each of the two group protocols. */
final class KafkaWorkload implements Workload {
  private static final String TOPIC = "orders";
  private static final String BODY = "x".repeat(1_000);
  private static final String CONFIG =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$d
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=4
      log.segment.bytes=1048576
      """;

  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong consumed = new AtomicLong();
  private final List<KafkaConsumer<String, String>> consumers = new ArrayList<>();

  /** Apart from the load, because consumers go on polling while nothing is sent. */
  private final Load polling = new Load();

  private KafkaRaftServer broker;
  private KafkaProducer<String, String> producer;

  @Override
  public void start(Path folder, int port, int secondPort) throws Exception {
    Properties config = new Properties();
    config.load(new StringReader(CONFIG.formatted(port, secondPort)));
    config.setProperty("log.dirs", folder.resolve("logs").toString());
    format(config, folder.resolve("server.properties"));
    broker = new KafkaRaftServer(KafkaConfig.fromProps(config), Time.SYSTEM);
    broker.startup();

    String address = "127.0.0.1:" + port;
    Map<String, Object> client = Map.of("bootstrap.servers", address);
    try (Admin admin = Admin.create(client)) {
      admin.createTopics(List.of(new NewTopic(TOPIC, 3, (short) 1))).all().get();
    }
    producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
    consume(address, "classic");
    consume(address, "consumer");
  }

  private static void format(Properties config, Path file) throws Exception {
    try (var writer = Files.newBufferedWriter(file)) {
      config.store(writer, null);
    }
    String[] command = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    check(StorageTool.execute(command, System.err) == 0, "the storage is formatted");
  }

  private void consume(String address, String protocol) {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers", address,
            "group.id", protocol,
            "group.protocol", protocol,
            "auto.offset.reset", "earliest");
    KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    consumers.add(consumer);
    consumer.subscribe(List.of(TOPIC));
    polling.repeat(
        protocol,
        1,
        Duration.ofMillis(50),
        () -> consumed.addAndGet(consumer.poll(Duration.ofSeconds(1)).count()));
  }

  @Override
  public void addTo(Load load) {
    load.repeat(
        "producer",
        4,
        Duration.ofMillis(80),
        () ->
            producer
                .send(new ProducerRecord<>(TOPIC, "key-" + sent.incrementAndGet(), BODY))
                .get());
  }

  @Override
  public long settle() throws InterruptedException {
    await(
        "each consumer gets every message", () -> consumed.get() >= sent.get() * consumers.size());
    return consumed.get();
  }

  @Override
  public void stop() throws InterruptedException {
    producer.close();
    polling.stop();
    consumers.forEach(KafkaConsumer::close);
    broker.shutdown();
    broker.awaitShutdown();
  }
}
