package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the agent's series in the application's own registry.
 *
 * <p>In a Prometheus registry they are exactly those of the agent's {@code /metrics}. Any other
 * gets counters, gauges and timers with dotted names, such as {@code holdup.wait.duration}. Meter
 * filters see the dotted names in both. With no agent there are no series, until one is attached.
 */
public final class HoldupMetrics implements MeterBinder, AutoCloseable {
  // By name, since the application need not have these modules.
  private static final String PROMETHEUS =
      "io.micrometer.prometheusmetrics.PrometheusMeterRegistry";
  private static final String SIMPLECLIENT = "io.micrometer.prometheus.PrometheusMeterRegistry";
  private static final String STATSD = "io.micrometer.statsd.StatsdMeterRegistry";

  private static final long UPDATE_SECONDS = 5;

  /**
   * The targets that have a binding, of any binder. A second binding would fail every scrape of a
   * Prometheus registry, and in any other would remove the first one's meters.
   */
  private static final Set<Object> TAKEN =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final Supplier<List<Family>> source;
  private final LongSupplier nanos;
  private final Readings readings;
  private final Set<MeterRegistry> given = new LinkedHashSet<>();
  private final Map<MeterRegistry, Binding> bindings = new HashMap<>();
  private @Nullable ScheduledExecutorService updates;

  /** Touches nothing until it is bound. */
  public HoldupMetrics() {
    this(Agent::read, System::nanoTime);
  }

  HoldupMetrics(Supplier<List<Family>> source, LongSupplier nanos) {
    this.source = source;
    this.nanos = nanos;
    readings = new Readings(source, nanos);
  }

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    if (given.isEmpty() && !Agent.isRunning()) {
      Log.info(
          "No Holdup agent runs in this JVM, so there are no holdup metrics until one is attached");
    }
    given.add(registry);
    update();
    // A Prometheus registry asks for its series at each scrape.
    if (updates == null && !is(registry, PROMETHEUS) && !is(registry, SIMPLECLIENT)) {
      updates = Executors.newSingleThreadScheduledExecutor(HoldupMetrics::daemon);
      var unused =
          updates.scheduleWithFixedDelay(
              this::update, UPDATE_SECONDS, UPDATE_SECONDS, TimeUnit.SECONDS);
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "holdup-micrometer");
    thread.setDaemon(true);
    return thread;
  }

  /** Follows the registries, the members of composites and the series as they come and go. */
  synchronized void update() {
    given.removeIf(MeterRegistry::isClosed);
    try {
      Map<MeterRegistry, List<MeterRegistry>> paths = new LinkedHashMap<>();
      given.forEach(registry -> findMembers(List.of(registry), paths));
      List.copyOf(bindings.keySet()).stream()
          .filter(registry -> !paths.containsKey(registry))
          .forEach(this::unbind);
      paths.forEach((registry, path) -> bindings.computeIfAbsent(registry, any -> bind(path)));
      bindings.values().forEach(binding -> binding.update().run());
    } catch (RuntimeException | LinkageError e) {
      Log.failed("Holdup's meters could not be updated", e);
    }
    if (given.isEmpty() && updates != null) {
      updates.shutdown();
      updates = null;
    }
  }

  /**
   * Finds the registries that are not composites, so that each gets the form that suits it.
   *
   * @param path a registry, after the composites that lead to it
   * @param paths receives the first path to each
   */
  private static void findMembers(
      List<MeterRegistry> path, Map<MeterRegistry, List<MeterRegistry>> paths) {
    MeterRegistry registry = path.get(path.size() - 1);
    if (registry instanceof CompositeMeterRegistry composite) {
      for (MeterRegistry member : composite.getRegistries()) {
        findMembers(Stream.concat(path.stream(), Stream.of(member)).toList(), paths);
      }
    } else {
      paths.putIfAbsent(registry, path);
    }
  }

  /** Binds the last registry of the path. Returns null while another binding has its target. */
  private @Nullable Binding bind(List<MeterRegistry> path) {
    MeterRegistry registry = path.get(path.size() - 1);
    Binding binding;
    if (is(registry, PROMETHEUS)) {
      binding = PrometheusSeries.in(registry, new Scrapes(source, registry, new Filters(path)));
    } else if (is(registry, SIMPLECLIENT)) {
      binding = SimpleclientSeries.in(registry, new Scrapes(source, registry, new Filters(path)));
    } else {
      Filters composites = new Filters(path.subList(0, path.size() - 1));
      binding = new Meters(registry, is(registry, STATSD), composites, readings, nanos).binding();
    }
    if (!TAKEN.add(binding.target())) {
      return null;
    }
    binding.add().run();
    return binding;
  }

  private void unbind(MeterRegistry registry) {
    Binding binding = Objects.requireNonNull(bindings.remove(registry));
    try {
      binding.remove().run();
    } finally {
      TAKEN.remove(binding.target());
    }
  }

  private static boolean is(MeterRegistry registry, String className) {
    return Stream.<Class<?>>iterate(registry.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> type.getName().equals(className));
  }

  /** Takes the series out of all registries, and ends the binder's thread. */
  @Override
  public synchronized void close() {
    given.clear();
    update();
  }
}
