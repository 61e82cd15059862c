package dev.holdup.micrometer;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives all meters of one scrape the same snapshot. A registry asks each meter for itself and never
 * says when it is done, so reads that follow each other closely count as one scrape. One snapshot
 * serves reads up to half a second apart, for ten seconds at most.
 */
final class Readings {
  private static final long QUIET = TimeUnit.MILLISECONDS.toNanos(500);

  /** So that reads which never pause still see the values move. */
  private static final long OLDEST = TimeUnit.SECONDS.toNanos(10);

  /** What tells one series from another. */
  record Key(String name, Map<String, String> labels) {}

  record Series(Family family, Family.Point point) {
    Key key() {
      return new Key(family.name(), point.labels());
    }
  }

  private final Supplier<List<Family>> source;
  private final LongSupplier nanos;
  private @Nullable Map<Key, Series> latest;
  private long taken;
  private long lastRead;

  Readings(Supplier<List<Family>> source, LongSupplier nanos) {
    this.source = source;
    this.nanos = nanos;
  }

  synchronized Map<Key, Series> current() {
    long now = nanos.getAsLong();
    if (latest == null || now - lastRead > QUIET || now - taken > OLDEST) {
      Map<Key, Series> fresh = new HashMap<>();
      for (Family family : source.get()) {
        for (Family.Point point : family.points()) {
          Series series = new Series(family, point);
          fresh.put(series.key(), series);
        }
      }
      latest = fresh;
      taken = nanos.getAsLong();
    }
    lastRead = nanos.getAsLong();
    return latest;
  }
}
