package dev.holdup.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.config.MeterFilterReply;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;

/**
 * The meter filters of some registries, for series that are not registered as meters there.
 *
 * <p>The filters are read from a private field, which Micrometer has had since 1.3 at least. Its
 * API can only show them at work on a registered meter. Such a trial meter would reach every member
 * of a composite, where it could be published, or collide with the real series.
 *
 * @param registries in the order that a meter passes them: a composite comes before its member
 */
record Filters(List<MeterRegistry> registries) {
  /** A series as a registry's filters see it. */
  static Meter.Id id(Family family, Family.Point point) {
    List<Tag> tags =
        point.labels().entrySet().stream()
            .map(one -> Tag.of(one.getKey(), one.getValue()))
            .toList();
    Meter.Type type =
        switch (family.type()) {
          case COUNTER -> Meter.Type.COUNTER;
          case GAUGE, INFO -> Meter.Type.GAUGE;
          case HISTOGRAM -> Meter.Type.TIMER;
        };
    String unit = family.inSeconds() ? "seconds" : null;
    return new Meter.Id(family.name(), Tags.of(tags), unit, family.help(), type);
  }

  /** Returns the id as the filters change it, or nothing if they deny it. */
  Optional<Meter.Id> apply(Meter.Id original) {
    Meter.Id id = original;
    for (MeterRegistry registry : registries) {
      MeterFilter[] filters = of(registry);
      for (MeterFilter filter : filters) {
        id = filter.map(id);
      }
      if (denies(filters, id)) {
        return Optional.empty();
      }
    }
    return Optional.of(id);
  }

  /** The first filter with an opinion decides. */
  private static boolean denies(MeterFilter[] filters, Meter.Id id) {
    for (MeterFilter filter : filters) {
      MeterFilterReply reply = filter.accept(id);
      if (reply != MeterFilterReply.NEUTRAL) {
        return reply == MeterFilterReply.DENY;
      }
    }
    return false;
  }

  private static MeterFilter[] of(MeterRegistry registry) {
    try {
      Field field = MeterRegistry.class.getDeclaredField("filters");
      field.setAccessible(true);
      return (MeterFilter[]) field.get(registry);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read the filters of this version of Micrometer", e);
    }
  }
}
