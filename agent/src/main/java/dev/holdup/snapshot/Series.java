package dev.holdup.snapshot;

import dev.holdup.diagnose.Findings;
import dev.holdup.model.Histogram;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.Outcome;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.PermitCounts;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One published lock: a single name, or all the names of a kind that are folded together. */
final class Series {
  private static final int MOST_LISTED = 32;

  final List<LockStats> names = new ArrayList<>();

  private final String name;
  private final Kind kind;
  private final BlameLabels blame = new BlameLabels();

  Series(String name, Kind kind) {
    this.name = name;
    this.kind = kind;
  }

  LockSnapshot read(
      Map<LockStats, Gauges> standing,
      Findings findings,
      LongToDoubleFunction age,
      double slowSeconds) {
    List<Gauges> gauges = names.stream().map(standing::get).filter(Objects::nonNull).toList();
    List<Holder> holders =
        gauges.stream()
            .flatMap(one -> one.holders.stream())
            .sorted(Comparator.comparingLong(Holder::since))
            .limit(MOST_LISTED)
            .toList();
    List<Waiter> waiters =
        gauges.stream()
            .flatMap(one -> one.waiters.stream())
            .sorted(Comparator.comparingLong(Waiter::since))
            .toList();
    Map<Outcome, Long> failures = new EnumMap<>(Outcome.class);
    for (Outcome outcome : List.of(Outcome.TIMEOUT, Outcome.REJECTED, Outcome.INTERRUPTED)) {
      failures.put(outcome, sum(names, stats -> stats.failures(outcome)));
    }
    Map<String, Double> blamed = new HashMap<>();
    names.forEach(
        stats ->
            stats
                .blame
                .read()
                .forEach((holder, seconds) -> blamed.merge(holder, seconds, Double::sum)));
    boolean held = names.stream().anyMatch(stats -> stats.hasHolds());
    return new LockSnapshot(
        name,
        kind,
        sum(names, stats -> stats.acquisitions.sum()),
        failures,
        sum(names, stats -> stats.unmatched.get()),
        histogram(stats -> stats.waits.read()),
        held ? histogram(stats -> stats.holds.read()) : null,
        waiters.size(),
        waiters.isEmpty() ? 0 : age.applyAsDouble(waiters.get(0).since()),
        holders.isEmpty() || !held ? 0 : age.applyAsDouble(holders.get(0).since()),
        blame.update(blamed, slowSeconds),
        permits(gauges, findings),
        holders.stream()
            .map(
                one ->
                    new LockSnapshot.Party(
                        one.threadName(),
                        age.applyAsDouble(one.since()),
                        Where.text(Where.site(one.place(), one.stack())),
                        one.count()))
            .toList(),
        waiters.stream()
            .limit(MOST_LISTED)
            .map(
                one ->
                    new LockSnapshot.Party(
                        one.thread().name(),
                        age.applyAsDouble(one.since()),
                        Where.text(Where.site(one.place(), one.stack())),
                        one.permits()))
            .toList());
  }

  private LockSnapshot.@Nullable Permits permits(List<Gauges> gauges, Findings findings) {
    List<PermitCounts> live =
        gauges.stream().map(one -> one.permits).filter(Objects::nonNull).toList();
    if (live.isEmpty() && names.stream().noneMatch(LockStats::hasLimits)) {
      return null;
    }
    PermitCounts all = live.stream().reduce(PermitCounts.NONE, PermitCounts::plus);
    return new LockSnapshot.Permits(
        all.limit(),
        all.available(),
        all.used(),
        all.exhausted(),
        all.excess(),
        sum(names, findings::leaked),
        sum(names, findings::overdue),
        all.estimated(),
        all.holdersUnknown());
  }

  private Histogram histogram(Function<LockStats, Histogram> part) {
    if (names.size() == 1) {
      return part.apply(names.get(0));
    }
    long[] counts = new long[Histogram.BOUNDS.size() + 1];
    double seconds = 0;
    Map<Integer, Histogram.Exemplar> exemplars = new TreeMap<>();
    for (LockStats stats : names) {
      Histogram one = part.apply(stats);
      Arrays.setAll(counts, bucket -> counts[bucket] + one.counts().get(bucket));
      seconds += one.sumSeconds();
      one.exemplars()
          .forEach(
              example ->
                  exemplars.merge(
                      example.bucket(),
                      example,
                      (a, b) -> a.epochNanos() > b.epochNanos() ? a : b));
    }
    return new Histogram(
        Arrays.stream(counts).boxed().toList(), seconds, List.copyOf(exemplars.values()));
  }

  private static <T> long sum(List<T> parts, ToLongFunction<T> value) {
    long total = 0;
    for (T part : parts) {
      total += value.applyAsLong(part);
    }
    return total;
  }
}
