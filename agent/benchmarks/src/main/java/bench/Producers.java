package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Load for a Kafka broker, one message to a request. Kafka's own producer would use as much CPU as
 * the broker, so one thread sends ready-made bytes over all the connections.
 */
final class Producers implements Client {
  static final int PARTITIONS = 4;

  private static final String TOPIC = "orders";
  private static final String BODY = "x".repeat(100);

  /** The last version in which a request names its topic. */
  private static final short VERSION = 12;

  private static final RequestHeader HEADER =
      new RequestHeader(ApiKeys.PRODUCE, VERSION, "bench", 0);

  private final int port;
  private final List<Connection> open = new ArrayList<>();

  /** Waits for the broker to start. A first message to each partition creates the topic. */
  Producers(int port) throws InterruptedException, ExecutionException {
    this.port = port;
    Map<String, Object> config =
        Map.of("bootstrap.servers", "127.0.0.1:" + port, "reconnect.backoff.max.ms", 100);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        producer.send(new ProducerRecord<>(TOPIC, partition, "", BODY)).get();
      }
    }
  }

  @Override
  public Spell load(int connections, int millis) throws IOException {
    while (open.size() < connections) {
      open.add(new Connection(port, open.size() % PARTITIONS));
    }
    List<Connection> used = open.subList(0, connections);
    LongStream.Builder latencies = LongStream.builder();
    long start = System.nanoTime();
    for (Connection connection : used) {
      connection.send();
    }
    for (boolean more = true; more; ) {
      more = System.nanoTime() - start < millis * 1_000_000L;
      for (Connection connection : used) {
        latencies.add(connection.receive());
        if (more) {
          connection.send();
        }
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    long[] sorted = latencies.build().sorted().toArray();
    return new Spell(sorted.length, seconds, sorted[sorted.length * 99 / 100] / 1e6);
  }

  /** It stays open until its broker ends. */
  private static final class Connection {
    private final SocketChannel channel;
    private final ByteBuffer request;
    private final ByteBuffer reply = ByteBuffer.allocateDirect(1024);
    private long sent;

    Connection(int port, int partition) throws IOException {
      channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      SimpleRecord message = new SimpleRecord(System.currentTimeMillis(), BODY.getBytes(UTF_8));
      PartitionProduceData records =
          new PartitionProduceData()
              .setIndex(partition)
              .setRecords(MemoryRecords.withRecords(Compression.NONE, message));
      ProduceRequestData data = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
      data.topicData()
          .add(new TopicProduceData().setName(TOPIC).setPartitionData(List.of(records)));
      ByteBuffer body = new ProduceRequest(data, VERSION).serializeWithHeader(HEADER);
      request = ByteBuffer.allocateDirect(Integer.BYTES + body.remaining());
      request.putInt(body.remaining()).put(body);
    }

    void send() throws IOException {
      sent = System.nanoTime();
      channel.write(request.rewind());
    }

    /** Returns the nanoseconds since the request. */
    long receive() throws IOException {
      reply.clear();
      while (reply.position() < Integer.BYTES
          || reply.position() < Integer.BYTES + reply.getInt(0)) {
        if (channel.read(reply) <= 0) {
          throw new EOFException("The broker's reply broke off");
        }
      }
      Set<Errors> errors =
          AbstractResponse.parseResponse(reply.flip().position(Integer.BYTES), HEADER)
              .errorCounts()
              .keySet();
      if (!errors.equals(Set.of(Errors.NONE))) {
        throw new IOException("The broker refused a message: " + errors);
      }
      return System.nanoTime() - sent;
    }
  }
}
