package bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Saturates a Kafka broker. Each producer waits for a message's answer before it sends the next.
 */
final class Producers implements AutoCloseable {
  private static final int COUNT = 8;
  private static final String BODY = "x".repeat(100);

  record Spell(double perSecond, double p99Millis) {}

  private final List<KafkaProducer<String, String>> producers;
  private final ExecutorService threads = Executors.newFixedThreadPool(COUNT);

  Producers(int port) {
    Map<String, Object> config = Map.of("bootstrap.servers", "127.0.0.1:" + port, "linger.ms", 0);
    producers =
        Stream.generate(
                () -> new KafkaProducer<>(config, new StringSerializer(), new StringSerializer()))
            .limit(COUNT)
            .toList();
  }

  Spell send(Duration length) throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    List<Callable<LongStream>> work =
        producers.stream()
            .<Callable<LongStream>>map(one -> () -> latencies(one, start + length.toNanos()))
            .toList();
    LongStream all = LongStream.empty();
    for (Future<LongStream> one : threads.invokeAll(work)) {
      all = LongStream.concat(all, one.get());
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    long[] sorted = all.sorted().toArray();
    return new Spell(sorted.length / seconds, sorted[sorted.length * 99 / 100] / 1e6);
  }

  private static LongStream latencies(KafkaProducer<String, String> producer, long end)
      throws InterruptedException, ExecutionException {
    LongStream.Builder latencies = LongStream.builder();
    do {
      long start = System.nanoTime();
      producer.send(new ProducerRecord<>("orders", Long.toString(start), BODY)).get();
      latencies.add(System.nanoTime() - start);
    } while (System.nanoTime() - end < 0);
    return latencies.build();
  }

  @Override
  public void close() {
    producers.forEach(KafkaProducer::close);
    threads.shutdown();
  }
}
