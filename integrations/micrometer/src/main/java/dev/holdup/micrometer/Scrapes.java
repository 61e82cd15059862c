package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a Prometheus registry shows, with either client library.
 *
 * <p>No meter can take a histogram that was aggregated elsewhere, so there the series come from a
 * collector, which turns one snapshot into all of them at each scrape. Filters can deny a series or
 * add labels to it. Its name and its own labels stay, because the dashboards and alerts need them.
 */
record Scrapes(Supplier<List<Family>> source, MeterRegistry registry, Filters filters) {
  /** Takes a snapshot, and returns each family that has series, in the client library's form. */
  <T> List<T> next(Function<Family, T> convert) {
    try {
      return source.get().stream()
          .map(this::filter)
          .filter(family -> !family.points().isEmpty())
          .map(convert)
          .toList();
    } catch (RuntimeException | LinkageError e) {
      Log.failed("Holdup's series were left out of a scrape", e);
      return List.of();
    }
  }

  private Family filter(Family family) {
    List<Family.Point> allowed = new ArrayList<>();
    for (Family.Point point : family.points()) {
      filters
          .apply(Filters.id(family, point))
          .ifPresent(id -> allowed.add(tagged(point, id.getTags())));
    }
    return family.withPoints(allowed);
  }

  private Family.Point tagged(Family.Point point, List<Tag> tags) {
    Map<String, String> labels = new TreeMap<>(point.labels());
    for (Tag tag : tags) {
      if (!labels.containsKey(tag.getKey())) {
        labels.putIfAbsent(
            registry.config().namingConvention().tagKey(tag.getKey()), tag.getValue());
      }
    }
    return point.withLabels(labels);
  }
}
