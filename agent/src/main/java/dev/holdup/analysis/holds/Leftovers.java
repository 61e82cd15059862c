package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Terms;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up, by line, the permits, pooled objects and locks that a program never gives back. */
public final class Leftovers implements Detector {
  private static final int MOST = 64;

  private record Key(String lock, Kind kind, @Nullable StackTraceElement site) {}

  private record Total(LockStats stats, Where where, String thread, boolean guessed, long count) {
    Total plus(long more) {
      return new Total(stats, where, thread, guessed, count + more);
    }
  }

  private final Places places;

  /** Of the semaphores that have been collected. */
  private final Map<Key, Total> collected = new LinkedHashMap<>();

  public Leftovers(Places places) {
    this.places = places;
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    graph
        .collected()
        .forEach(semaphore -> add(collected, semaphore, Long.MAX_VALUE, Long.MAX_VALUE));
  }

  /**
   * What is still out at exit, by line. Only what was taken before {@code exit} counts.
   *
   * @param ofClosedPools the loans of pools that are closed, which the graph no longer has
   */
  public List<Fault> atExit(WaitGraph graph, List<Holder> ofClosedPools, long exit) {
    Map<Key, Total> all = new LinkedHashMap<>(collected);
    graph.limits().forEach(limit -> add(all, limit, limit.counts().used(), exit));
    Stream.concat(
            ofClosedPools.stream(),
            graph.holders().stream()
                .filter(one -> !one.kind().hasPermits() && one.kind() != Kind.MONITOR))
        .filter(one -> one.since() < exit)
        .forEach(one -> add(all, one, one.count(), false));
    return all.values().stream().map(Leftovers::describe).toList();
  }

  private void add(Map<Key, Total> lines, LimitReading limit, long used, long exit) {
    long left = limit.judged() ? used : 0;
    for (Holder one : limit.holders()) {
      long permits = one.since() < exit ? Math.min(left, one.count()) : 0;
      left -= permits;
      add(lines, one, permits, !limit.knowsLineOf(one));
    }
  }

  private void add(Map<Key, Total> lines, Holder holder, long count, boolean guessed) {
    LockStats stats = holder.stats();
    if (count == 0
        || holder.isKeptByDesign()
        || stats == null
        || !stats.hasHolds()
        || stats.options.silences(type(stats))) {
      return;
    }
    Key line = new Key(stats.name, stats.kind, Where.site(holder.place(), holder.stack()));
    if (lines.computeIfPresent(line, (any, known) -> known.plus(count)) == null
        && lines.size() < MOST) {
      lines.put(
          line,
          new Total(
              stats, Where.of(places, holder.acquire()), holder.threadName(), guessed, count));
    }
  }

  private static FindingType type(LockStats stats) {
    return stats.kind.hasPermits() ? FindingType.PERMIT_LEAK : FindingType.LOCK_LEAK;
  }

  private static Fault describe(Total left) {
    Terms terms = left.stats.terms();
    String text =
        (terms == Terms.LOCK
                ? "This lock was acquired here " + Prose.counted(left.count, "time") + " and"
                : terms.counted(left.count) + ' ' + terms.acquired + " here")
            + " had not been "
            + terms.released
            + " when the JVM exited."
            + (left.guessed
                ? " Holdup cannot tell which were " + terms.released + ", so this line is a guess. "
                : " ")
            + terms.leakAdvice;
    return new Fault(
        type(left.stats),
        left.stats,
        Confidence.SUSPECTED,
        Fault.SiteProof.KNOWN_LINE,
        left.count,
        left.where,
        Fault.evidence(left.thread, List.of(), List.of(), 0),
        null,
        count -> text);
  }
}
