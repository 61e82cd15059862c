package bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * One quantity, measured in several JVMs of each setup.
 *
 * <p>The JIT compiles each JVM a little differently, and no number of rounds averages that out. So
 * a JVM's rounds are reduced to their mean, and an interval comes from how the JVMs differ.
 */
final class Figures {
  /** A mean, and half the width of its 95% interval, which is NaN with one JVM. */
  private record Estimate(double mean, double margin) {
    static Estimate of(double mean, double variance, int freedom) {
      double t =
          freedom < 1 ? Double.NaN : new TDistribution(freedom).inverseCumulativeProbability(0.975);
      return new Estimate(mean, t * Math.sqrt(variance));
    }

    static Estimate of(double[] values) {
      int count = values.length;
      return of(StatUtils.mean(values), StatUtils.variance(values) / count, count - 1);
    }

    String show(DoubleUnaryOperator scale) {
      return "%.3fx".formatted(scale.applyAsDouble(mean))
          + (Double.isNaN(margin)
              ? ""
              : " (%.3f-%.3f)"
                  .formatted(
                      scale.applyAsDouble(mean - margin), scale.applyAsDouble(mean + margin)));
    }
  }

  private final Map<Setup, Map<Object, List<Double>>> rounds = new HashMap<>();
  private final String format;
  private final Setup base;
  private final boolean paired;

  private Figures(String format, Setup base, boolean paired) {
    this.format = format;
    this.base = base;
    this.paired = paired;
  }

  /** Of JVMs that all take part in every round, so that drift affects them alike. */
  static Figures together(String format) {
    return new Figures(format, Setup.PLAIN, false);
  }

  /** Of JVMs that run one after another. Each is compared with the base's JVM of the same pass. */
  static Figures inPasses(String format, Setup base) {
    return new Figures(format, base, true);
  }

  /** One round's figure. */
  void add(Entrant jvm, double figure) {
    add(jvm.setup(), jvm, figure);
  }

  /** The only figure of a JVM. */
  void add(Setup setup, double figure) {
    add(setup, new Object(), figure);
  }

  private void add(Setup setup, Object jvm, double figure) {
    rounds
        .computeIfAbsent(setup, any -> new LinkedHashMap<>())
        .computeIfAbsent(jvm, any -> new ArrayList<>())
        .add(figure);
  }

  /** The setup's own mean, if it has any figure. */
  String mean(Setup setup) {
    return rounds.containsKey(setup) ? format.formatted(StatUtils.mean(jvms(setup, x -> x))) : "";
  }

  /** The base's mean, or another's ratio to it, which is one of geometric means. */
  String ratio(Setup setup) {
    return setup.equals(base) ? mean(base) : beyondBase(setup, Math::log).show(Math::exp);
  }

  /** The ratio of each JVM to the base's mean. */
  String each(Setup setup) {
    double zero = StatUtils.mean(jvms(base, Math::log));
    return Arrays.stream(jvms(setup, Math::log))
        .mapToObj(log -> "%.2f".formatted(Math.exp(log - zero)))
        .collect(joining(" "));
  }

  /** The base's mean, or what another has beyond it. */
  String difference(Setup setup) {
    if (setup.equals(base)) {
      return mean(base);
    }
    Estimate added = beyondBase(setup, x -> x);
    return format.replaceFirst("%", "%+").formatted(added.mean)
        + (Double.isNaN(added.margin) ? "" : " +-" + format.formatted(added.margin));
  }

  /** What one setup adds in a pass, as a share of what another does. */
  String share(Setup setup, Setup whole) {
    double[] own = added(setup, x -> x);
    double[] other = added(whole, x -> x);
    double[] shares = IntStream.range(0, own.length).mapToDouble(i -> own[i] / other[i]).toArray();
    return setup.equals(base) || setup.equals(whole) ? "" : Estimate.of(shares).show(x -> x);
  }

  /** By Student's t, for pairs or for two samples of one size. */
  private Estimate beyondBase(Setup setup, DoubleUnaryOperator scale) {
    if (paired) {
      return Estimate.of(added(setup, scale));
    }
    double[] own = jvms(setup, scale);
    double[] others = jvms(base, scale);
    return Estimate.of(
        StatUtils.mean(own) - StatUtils.mean(others),
        (StatUtils.variance(own) + StatUtils.variance(others)) / own.length,
        2 * own.length - 2);
  }

  private double[] added(Setup setup, DoubleUnaryOperator scale) {
    double[] own = jvms(setup, scale);
    double[] others = jvms(base, scale);
    return IntStream.range(0, own.length).mapToDouble(i -> own[i] - others[i]).toArray();
  }

  private double[] jvms(Setup setup, DoubleUnaryOperator scale) {
    return rounds.getOrDefault(setup, Map.of()).values().stream()
        .mapToDouble(jvm -> jvm.stream().mapToDouble(scale::applyAsDouble).average().orElseThrow())
        .toArray();
  }
}
