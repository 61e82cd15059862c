package dev.holdup.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The series as ordinary meters, for any registry. A histogram keeps its count and its sum. */
final class Meters implements Binding {
  /** One meter's values. Once its series has gone, they stay as they were until it is removed. */
  private final class Cell {
    final Readings.Key key;
    final Meter meter;
    volatile Family.Point last;

    Cell(Readings.Key key, Readings.Series series) {
      this.key = key;
      last = series.point();
      meter = register(series.family(), this);
    }

    Family.Point point() {
      Readings.Series now = readings.current().get(key);
      if (now != null) {
        last = now.point();
      }
      return last;
    }

    double value() {
      return point().value();
    }
  }

  private final MeterRegistry registry;
  private final Tags common;
  private final Readings readings;
  private final Map<Readings.Key, Cell> cells = new HashMap<>();

  Meters(MeterRegistry registry, Tags common, Readings readings) {
    this.registry = registry;
    this.common = common;
    this.readings = readings;
  }

  @Override
  public void update() {
    Map<Readings.Key, Readings.Series> now = readings.current();
    keepOnly(now.keySet());
    now.forEach((key, series) -> cells.computeIfAbsent(key, any -> new Cell(key, series)));
  }

  @Override
  public void remove() {
    keepOnly(Set.of());
  }

  private void keepOnly(Set<Readings.Key> keys) {
    cells.values().stream()
        .filter(cell -> !keys.contains(cell.key))
        .forEach(cell -> registry.remove(cell.meter));
    cells.keySet().retainAll(keys);
  }

  private Meter register(Family family, Cell cell) {
    String name = family.name();
    Tags tags =
        common.and(
            cell.key.labels().entrySet().stream()
                .map(label -> Tag.of(label.getKey(), label.getValue()))
                .toList());
    return switch (family.type()) {
      case COUNTER ->
          FunctionCounter.builder(name, cell, Cell::value)
              .baseUnit(family.timed() ? "seconds" : null)
              .description(family.help())
              .tags(tags)
              .register(registry);
      case HISTOGRAM ->
          FunctionTimer.builder(
                  name, cell, its -> its.point().count(), Cell::value, TimeUnit.SECONDS)
              .description(family.help())
              .tags(tags)
              .register(registry);
      case GAUGE, INFO ->
          family.timed()
              ? TimeGauge.builder(name, cell, TimeUnit.SECONDS, Cell::value)
                  .description(family.help())
                  .tags(tags)
                  .register(registry)
              : Gauge.builder(name, cell, Cell::value)
                  .description(family.help())
                  .tags(tags)
                  .register(registry);
    };
  }
}
