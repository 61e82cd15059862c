package dev.holdup.base.model;

import java.util.List;

/**
 * Durations since the agent started.
 *
 * @param counts one for each of {@link #BOUNDS} and one above the last; not cumulative
 * @param exemplars at most one a bucket, shortest first
 */
public record Histogram(List<Long> counts, double sumSeconds, List<Exemplar> exemplars) {
  /** Inclusive upper bounds in seconds. With the bucket above them they make 12. */
  public static final List<Double> BOUNDS =
      List.of(0.0001, 0.001, 0.01, 0.05, 0.1, 0.25, 1.0, 2.5, 5.0, 15.0, 60.0);

  /** The latest traced event of a bucket. */
  public record Exemplar(int bucket, double seconds, long epochNanos, TraceContext trace) {}

  public long count() {
    long total = 0;
    for (long count : counts) {
      total += count;
    }
    return total;
  }
}
