package dev.holdup.state.stats;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.TraceContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** A histogram that any thread adds to without a lock. */
public final class Durations {
  private static final long[] BOUNDS = boundsInNanos();
  private static final int BUCKETS = BOUNDS.length + 1;

  /** The sum is kept in two parts: in nanoseconds alone, 10,000 waiters overflow it in ten days. */
  private static final int NANOS = BUCKETS;

  private static final int MILLIS = BUCKETS + 1;

  private final AtomicLongArray cells = new AtomicLongArray(BUCKETS + 2);
  private volatile Histogram.@Nullable Exemplar @Nullable [] exemplars;

  private static long[] boundsInNanos() {
    long[] bounds = new long[Histogram.BOUNDS.size()];
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = Math.round(Histogram.BOUNDS.get(i) * Clock.SECONDS);
    }
    return bounds;
  }

  public void add(long nanos, long weight) {
    cells.addAndGet(bucket(nanos), weight);
    extend(nanos * weight);
  }

  /** Adds time to an event that is counted already. */
  public void extend(long nanos) {
    if (nanos < 100 * Clock.MILLIS) {
      cells.addAndGet(NANOS, Math.max(nanos, 0));
    } else {
      cells.addAndGet(MILLIS, (nanos + Clock.MILLIS / 2) / Clock.MILLIS);
    }
  }

  public void exemplify(long nanos, long epochNanos, TraceContext trace) {
    Histogram.@Nullable Exemplar[] latest = exemplars;
    if (latest == null) {
      latest = new Histogram.Exemplar[BUCKETS];
      exemplars = latest;
    }
    int bucket = bucket(nanos);
    latest[bucket] = new Histogram.Exemplar(bucket, nanos / 1e9, epochNanos, trace);
  }

  private static int bucket(long nanos) {
    int bucket = 0;
    while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
      bucket++;
    }
    return bucket;
  }

  public long count() {
    long count = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      count += cells.get(bucket);
    }
    return count;
  }

  public double sumSeconds() {
    return cells.get(NANOS) / 1e9 + cells.get(MILLIS) / 1e3;
  }

  public Histogram read() {
    List<Long> counts = new ArrayList<>(BUCKETS);
    List<Histogram.Exemplar> examples = new ArrayList<>();
    Histogram.@Nullable Exemplar[] latest = exemplars;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      counts.add(cells.get(bucket));
      if (latest != null && latest[bucket] != null) {
        examples.add(latest[bucket]);
      }
    }
    return new Histogram(counts, sumSeconds(), examples);
  }
}
