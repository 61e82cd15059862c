package dev.holdup.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.cumulative.CumulativeFunctionCounter;
import io.micrometer.core.instrument.cumulative.CumulativeFunctionTimer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The series as ordinary meters, for any registry. A histogram keeps its count and its sum. */
final class Meters {
  /**
   * Meters that show a total and work out no increase from it. Their subclasses do not qualify:
   * StatsD's send increases, and OTLP's say that the total began at their registration.
   */
  private static final Set<Class<?>> PLAIN_TOTALS =
      Set.of(CumulativeFunctionCounter.class, CumulativeFunctionTimer.class);

  /**
   * One meter. It has several series if a filter drops the tag that tells them apart. Their values
   * are then added up, except ages, which take the maximum.
   */
  private final class Cell {
    final Set<Readings.Key> keys = ConcurrentHashMap.newKeySet();
    final Meter meter;

    /** Null for a gauge. */
    final @Nullable Tally tally;

    /** A gauge keeps its last value between the end of its series and its removal. */
    volatile double level;

    Cell(Meter.Id id, Readings.Series first) {
      keys.add(first.key());
      level = first.point().value();
      if (id.getType() == Meter.Type.GAUGE) {
        tally = null;
        meter = gauge(id, first.family().inSeconds(), this);
      } else {
        Counted.Totals earlier = counted.soFar(first);
        tally = new Tally(this::series, counted, nanos);
        meter = id.getType() == Meter.Type.TIMER ? timer(id, tally) : counter(id, tally);
        if (PLAIN_TOTALS.contains(meter.getClass())) {
          tally.add(earlier);
        }
      }
    }

    List<Readings.Series> series() {
      Map<Readings.Key, Readings.Series> now = readings.current();
      return keys.stream().map(now::get).filter(Objects::nonNull).toList();
    }

    double sum() {
      level = series().stream().map(one -> one.point().value()).reduce(Double::sum).orElse(level);
      return level;
    }

    double oldest() {
      level = series().stream().map(one -> one.point().value()).reduce(Double::max).orElse(level);
      return level;
    }

    /** Whether its series have gone, and the registry has no more of them to publish. */
    boolean isOver() {
      return keys.isEmpty()
          && (tally == null || PLAIN_TOTALS.contains(meter.getClass()) || tally.isPublished());
    }
  }

  private final MeterRegistry registry;
  private final boolean statsd;
  private final Filters composites;
  private final Filters own;
  private final Readings readings;
  private final LongSupplier nanos;
  private final Counted counted;

  /** The series that the filters have been asked about. */
  private final Set<Readings.Key> known = new HashSet<>();

  /** By the id that the registry's filters give them. */
  private final Map<Meter.Id, Cell> cells = new HashMap<>();

  /**
   * Makes a binding that has no meters until its first update.
   *
   * @param composites the filters of the composites through which the registry was bound
   */
  Meters(
      MeterRegistry registry,
      boolean statsd,
      Filters composites,
      Readings readings,
      LongSupplier nanos) {
    this.registry = registry;
    this.statsd = statsd;
    this.composites = composites;
    this.readings = readings;
    this.nanos = nanos;
    own = new Filters(List.of(registry));
    counted = Counted.in(registry);
  }

  Binding binding() {
    return new Binding(registry, () -> {}, this::update, this::remove);
  }

  private void update() {
    Map<Readings.Key, Readings.Series> now = readings.current();
    known.retainAll(now.keySet());
    now.forEach(
        (key, series) -> {
          if (known.add(key)) {
            place(series);
          }
        });
    for (var each = cells.values().iterator(); each.hasNext(); ) {
      Cell cell = each.next();
      cell.keys.retainAll(known);
      if (cell.isOver()) {
        each.remove();
        registry.remove(cell.meter);
      } else if (cell.tally != null) {
        // The series may have gone by the time that the registry next reads it.
        cell.tally.update();
      }
    }
  }

  private void remove() {
    cells.values().forEach(cell -> registry.remove(cell.meter));
  }

  /** Gives a new series to its meter, unless a filter denies it. */
  private void place(Readings.Series series) {
    try {
      Meter.Id id = composites.apply(Filters.id(series.family(), series.point())).orElse(null);
      Meter.Id filtered = id == null ? null : own.apply(id).orElse(null);
      if (id != null && filtered != null) {
        // The registry applies its own filters again as it registers.
        cells.computeIfAbsent(filtered, any -> new Cell(id, series)).keys.add(series.key());
      }
    } catch (RuntimeException e) {
      Log.failed("Holdup could not register " + series.family().name(), e);
    }
  }

  private Meter gauge(Meter.Id id, boolean age, Cell cell) {
    return age
        ? TimeGauge.builder(id.getName(), cell, TimeUnit.SECONDS, Cell::oldest)
            .description(id.getDescription())
            .tags(id.getTags())
            .register(registry)
        : Gauge.builder(id.getName(), cell, Cell::sum)
            .description(id.getDescription())
            .tags(id.getTags())
            .register(registry);
  }

  private Meter counter(Meter.Id id, Tally tally) {
    return FunctionCounter.builder(id.getName(), tally, its -> its.read().value())
        .baseUnit(id.getBaseUnit())
        .description(id.getDescription())
        .tags(id.getTags())
        .register(registry);
  }

  private Meter timer(Meter.Id id, Tally tally) {
    return statsd
        ? Meter.builder(id.getName(), Meter.Type.TIMER, new StatsdTimer(tally))
            .baseUnit("milliseconds")
            .description(id.getDescription())
            .tags(id.getTags())
            .register(registry)
        : FunctionTimer.builder(
                id.getName(),
                tally,
                its -> its.read().count(),
                its -> its.read().value(),
                TimeUnit.SECONDS)
            .description(id.getDescription())
            .tags(id.getTags())
            .register(registry);
  }
}
