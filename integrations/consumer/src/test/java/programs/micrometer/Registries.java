package programs.micrometer;

import dev.holdup.micrometer.HoldupMetrics;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import programs.Stage;

/**
 * Binds twice to a composite of a Prometheus registry and a plain one, and keeps writing both to a
 * file.
 */
public final class Registries {
  private static final Semaphore PERMITS = new Semaphore(3);
  private static final Semaphore SLOT = new Semaphore(1);

  private Registries() {}

  public static void main(String[] arguments) throws Exception {
    PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    SimpleMeterRegistry plain = new SimpleMeterRegistry();
    CompositeMeterRegistry both = new CompositeMeterRegistry().add(prometheus).add(plain);
    both.config().commonTags("app.name", "shop");
    HoldupMetrics binder = new HoldupMetrics();
    binder.bindTo(both);
    binder.bindTo(prometheus);
    Path file = Path.of(arguments[0]);
    Thread writer = new Thread(() -> write(prometheus, plain, file));
    writer.setDaemon(true);
    writer.start();
    Stage.reach("bound");
    use();
    Stage.reach("used");
    for (int i = 0; i < 6; i++) {
      Stage.start("caller-" + i, Registries::occupy);
    }
    Stage.reach("stalled");
  }

  private static void occupy() throws InterruptedException {
    SLOT.acquire();
    try {
      Thread.sleep(Long.MAX_VALUE);
    } finally {
      SLOT.release();
    }
  }

  private static void use() throws InterruptedException {
    PERMITS.acquire();
    PERMITS.release();
    PERMITS.acquire();
  }

  private static void write(
      PrometheusMeterRegistry prometheus, SimpleMeterRegistry plain, Path file) {
    try {
      while (true) {
        Files.writeString(
            file,
            prometheus.scrape()
                + plain.getMeters().stream().map(Registries::line).collect(Collectors.joining())
                + "end");
        Thread.sleep(700);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String line(Meter meter) {
    Meter.Id id = meter.getId();
    return "%s %s %s %s %s%n"
        .formatted(
            id.getName(),
            id.getType(),
            id.getTag("app.name"),
            id.getTag("lock"),
            meter.measure().iterator().next().getValue());
  }
}
