package dev.holdup.micrometer;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.noop.NoopMeter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the agent's series in the application's own registry.
 *
 * <p>In a Prometheus registry they are exactly those of the agent's {@code /metrics}. Any other
 * gets counters, gauges and timers with dotted names, such as {@code holdup.wait.duration}. With no
 * agent there are none, until one is attached.
 */
public final class HoldupMetrics implements MeterBinder, AutoCloseable {
  static final System.Logger LOG = System.getLogger(HoldupMetrics.class.getName());

  /** By name, since the application need not have that module. */
  private static final String PROMETHEUS =
      "io.micrometer.prometheusmetrics.PrometheusMeterRegistry";

  private static final long UPDATE_SECONDS = 5;

  private final Readings readings = new Readings(Agent::read, System::nanoTime);
  private final Set<MeterRegistry> given = new LinkedHashSet<>();
  private final Map<MeterRegistry, Binding> bindings = new HashMap<>();
  private @Nullable ScheduledExecutorService updates;

  /** Touches nothing until it is bound. */
  public HoldupMetrics() {}

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    if (given.isEmpty() && !Agent.isRunning()) {
      LOG.log(
          System.Logger.Level.INFO,
          "No Holdup agent runs in this JVM, so there are no holdup metrics until one is attached");
    }
    given.add(registry);
    update();
    // A Prometheus registry asks for its series at each scrape.
    if (updates == null && !isPrometheus(registry.getClass())) {
      updates = Executors.newSingleThreadScheduledExecutor(HoldupMetrics::daemon);
      var unused =
          updates.scheduleWithFixedDelay(
              this::updateOrLog, UPDATE_SECONDS, UPDATE_SECONDS, TimeUnit.SECONDS);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "holdup-micrometer");
    thread.setDaemon(true);
    return thread;
  }

  private void updateOrLog() {
    try {
      update();
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "Holdup's meters could not be updated", e);
    }
  }

  private synchronized void update() {
    Set<MeterRegistry> reached = new HashSet<>();
    given.removeIf(MeterRegistry::isClosed);
    given.forEach(registry -> bind(registry, List.of(), reached));
    for (MeterRegistry registry : List.copyOf(bindings.keySet())) {
      if (!reached.contains(registry)) {
        Objects.requireNonNull(bindings.remove(registry)).remove();
      }
    }
    bindings.values().forEach(Binding::update);
    if (given.isEmpty() && updates != null) {
      updates.shutdown();
      updates = null;
    }
  }

  /** Each member of a composite gets the form that suits it. */
  private void bind(MeterRegistry registry, List<MeterRegistry> outer, Set<MeterRegistry> reached) {
    List<MeterRegistry> path = Stream.concat(outer.stream(), Stream.of(registry)).toList();
    if (registry instanceof CompositeMeterRegistry composite) {
      composite.getRegistries().forEach(member -> bind(member, path, reached));
    } else if (reached.add(registry) && !bindings.containsKey(registry)) {
      bindings.put(registry, binding(registry, path));
    }
  }

  private Binding binding(MeterRegistry registry, List<MeterRegistry> path) {
    Tags tags = Tags.empty();
    // Nothing lists a registry's filters, but a meter that has passed them shows the common tags.
    for (MeterRegistry one : path) {
      Meter probe = Gauge.builder("holdup", () -> 0).tags(tags).register(one);
      one.remove(probe);
      if (probe instanceof NoopMeter) {
        return () -> {};
      }
      tags = Tags.of(probe.getId().getTags());
    }
    return isPrometheus(registry.getClass())
        ? PrometheusSeries.in(registry, tags)
        : new Meters(registry, tags, readings);
  }

  private static boolean isPrometheus(@Nullable Class<?> type) {
    return type != null
        && (type.getName().equals(PROMETHEUS) || isPrometheus(type.getSuperclass()));
  }

  /** Takes the series out of all registries, and ends the binder's thread. */
  @Override
  public synchronized void close() {
    given.clear();
    update();
  }
}
