package bench;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.openjdk.jmh.util.ListStatistics;

/**
 * One figure of each setup for each round. A figure is compared only with plain's of the same
 * round, so a machine whose speed drifts affects both alike.
 */
final class Paired {
  private final Map<Setup, List<Double>> figures = new EnumMap<>(Setup.class);
  private final String format;

  /** The format is for plain's own figure. */
  Paired(String format) {
    this.format = format;
  }

  void add(Setup setup, double figure) {
    of(setup).add(figure);
  }

  private List<Double> of(Setup setup) {
    return figures.computeIfAbsent(setup, any -> new ArrayList<>());
  }

  /** Plain's median, or another's median ratio to it with the quartiles. */
  String ratio(Setup setup) {
    ListStatistics ratios = against(setup, (own, plain) -> own / plain);
    return setup == Setup.PLAIN
        ? plain()
        : "%.2fx (%.2f-%.2f)"
            .formatted(
                ratios.getPercentile(50), ratios.getPercentile(25), ratios.getPercentile(75));
  }

  /** Plain's median, or what another has beyond it. */
  String difference(Setup setup) {
    return setup == Setup.PLAIN ? plain() : format.replaceFirst("%", "%+").formatted(added(setup));
  }

  double added(Setup setup) {
    return against(setup, (own, plain) -> own - plain).getPercentile(50);
  }

  private String plain() {
    return format.formatted(against(Setup.PLAIN, (own, plain) -> own).getPercentile(50));
  }

  private ListStatistics against(Setup setup, DoubleBinaryOperator comparison) {
    ListStatistics results = new ListStatistics();
    for (int round = 0; round < of(setup).size(); round++) {
      results.addValue(comparison.applyAsDouble(of(setup).get(round), of(Setup.PLAIN).get(round)));
    }
    return results;
  }
}
