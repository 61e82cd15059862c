package dev.holdup.analysis.findings;

import dev.holdup.base.model.Finding;
import dev.holdup.record.limit.StackTotal;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ranks the calls that may be the guilty one. The order is a guess, and the list is a fact. */
public final class Candidates {
  private static final int MOST = 16;

  /**
   * The calls that share a stack.
   *
   * @param fit how near their permits, or their odd ones, come to the number that is missing or too
   *     many: one if they are as many. A faulty path tends to have run about that often.
   */
  public record Ranked(StackTotal origin, Where where, double fit) {}

  private final List<Ranked> ranked;

  /**
   * Ranks the origins.
   *
   * @param preferred stacks that come first, whatever their fit
   */
  public Candidates(
      Places places, List<StackTotal> origins, long permits, Set<List<String>> preferred) {
    Map<List<String>, Ranked> distinct = new LinkedHashMap<>();
    for (StackTotal origin : origins) {
      Where where = Where.of(places, origin.call());
      Ranked known = distinct.get(where.stack());
      StackTotal all =
          known == null
              ? origin
              : new StackTotal(
                  known.origin.call(),
                  known.origin.since(),
                  known.origin.permits() + origin.permits(),
                  known.origin.odd() + origin.odd());
      double fit = Math.max(fit(all.permits(), permits), fit(all.odd(), permits));
      distinct.put(where.stack(), new Ranked(all, where, fit));
    }
    ranked =
        distinct.values().stream()
            .sorted(
                Comparator.comparing((Ranked one) -> !preferred.contains(one.where.stack()))
                    .thenComparingDouble(one -> -one.fit)
                    .thenComparingLong(one -> -one.origin.odd())
                    .thenComparingLong(one -> -one.origin.since()))
            .toList();
  }

  private static double fit(long seen, long wanted) {
    return (double) Math.min(seen, wanted) / Math.max(1, Math.max(seen, wanted));
  }

  public @Nullable Ranked likeliest() {
    return ranked.isEmpty() ? null : ranked.get(0);
  }

  /** Whether the likeliest accounts for exactly the permits in question, and no other does. */
  public boolean isSingledOut() {
    return ranked.get(0).fit == 1 && (ranked.size() == 1 || ranked.get(1).fit < 1);
  }

  /** How many different lines they have. */
  public long lines() {
    return ranked.stream().map(one -> one.where.site()).distinct().count();
  }

  /** Empty if there is no choice. Where there are too many, each line keeps its likeliest stack. */
  public List<Finding.Candidate> list() {
    Set<String> lines = new HashSet<>();
    long spare = MOST - Math.min(lines(), MOST);
    List<Finding.Candidate> listed = new ArrayList<>();
    for (Ranked one : ranked.size() > 1 ? ranked : List.<Ranked>of()) {
      if ((lines.add(one.where.site()) || spare-- > 0) && listed.size() < MOST) {
        listed.add(
            new Finding.Candidate(one.where.site(), one.where.stack(), one.origin.permits()));
      }
    }
    return listed;
  }
}
