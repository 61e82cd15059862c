package dev.holdup.micrometer;

import static dev.holdup.micrometer.FakeAgent.ACQUISITIONS;
import static dev.holdup.micrometer.FakeAgent.HOLDS;
import static dev.holdup.micrometer.FakeAgent.OLDEST;
import static dev.holdup.micrometer.FakeAgent.USED;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of registry, with the filters on itself or on a composite around it. */
@ParameterizedClass
@CsvSource({
  "prometheus, false", "prometheus, true",
  "simpleclient, false", "simpleclient, true",
  "plain, false", "plain, true"
})
class FiltersTest {
  private static final List<String> ALL = List.of(ACQUISITIONS, HOLDS, OLDEST, USED);

  @AutoClose private final FakeAgent agent = new FakeAgent();

  private final MeterRegistry outermost;
  private final Supplier<String> text;

  @SuppressWarnings("deprecation") // The simpleclient registry.
  FiltersTest(String kind, boolean inComposite) {
    MeterRegistry registry;
    switch (kind) {
      case "prometheus" -> {
        var prometheus = new PrometheusMeterRegistry(key -> null);
        registry = prometheus;
        text = prometheus::scrape;
      }
      case "simpleclient" -> {
        var simpleclient = new io.micrometer.prometheus.PrometheusMeterRegistry(key -> null);
        registry = simpleclient;
        text = simpleclient::scrape;
      }
      default -> {
        var plain = new SimpleMeterRegistry();
        registry = plain;
        text = () -> plain.getMetersAsString().replace('\'', '"');
      }
    }
    outermost =
        inComposite
            ? new CompositeMeterRegistry().add(new CompositeMeterRegistry().add(registry))
            : registry;
    agent.show("cache", 3);
    agent.show("pool", 4);
  }

  private List<String> samples(MeterFilter... filters) {
    Stream.of(filters).forEach(outermost.config()::meterFilter);
    agent.bind(outermost);
    return text.get().lines().filter(line -> line.startsWith("holdup")).toList();
  }

  /** The dotted names of the metrics that get through. */
  private List<String> names(MeterFilter... filters) {
    List<String> samples = samples(filters);
    return ALL.stream()
        .filter(name -> samples.stream().anyMatch(Pattern.compile('^' + name).asPredicate()))
        .toList();
  }

  @Test
  void anAllowListOfThePrefixKeepsAll() {
    assertThat(names(MeterFilter.denyUnless(id -> id.getName().startsWith("holdup."))))
        .isEqualTo(ALL);
  }

  @Test
  void denyingThePrefixRemovesAll() {
    assertThat(samples(MeterFilter.denyNameStartsWith("holdup."))).isEmpty();
  }

  @Test
  void oneMetricCanBeDenied() {
    assertThat(names(MeterFilter.denyNameStartsWith(HOLDS)))
        .containsExactly(ACQUISITIONS, OLDEST, USED);
  }

  @Test
  void theFirstFilterWithAnOpinionDecides() {
    assertThat(names(MeterFilter.acceptNameStartsWith("holdup.hold"), MeterFilter.deny()))
        .containsExactly(HOLDS, OLDEST);
  }

  @Test
  void oneLockCanBeDenied() {
    assertThat(samples(MeterFilter.deny(id -> "pool".equals(id.getTag("lock")))))
        .isNotEmpty()
        .allMatch(line -> line.contains("lock=\"cache\""));
  }

  @Test
  void commonTagsAreAddedAndReplaceNoLabel() {
    assertThat(samples(MeterFilter.commonTags(Tags.of("app.name", "shop", "lock", "any"))))
        .isNotEmpty()
        .allMatch(line -> line.matches(".*app.name=\"shop\",.*lock=\"(cache|pool)\".*"));
  }

  @Test
  void droppingTheLockTagLeavesNoSeriesTwice() {
    assertThat(samples(MeterFilter.ignoreTags("lock")))
        .isNotEmpty()
        .map(line -> line.replaceFirst("[}\\]].*", ""))
        .doesNotHaveDuplicates();
  }

  @Test
  void aFilterThatThrowsLeavesTheApplicationsMetrics() {
    MeterFilter broken =
        MeterFilter.deny(id -> id.getName().startsWith("holdup") && id.getTag("uri").isEmpty());
    assertThat(samples(broken)).isEmpty();
    outermost.counter("orders").increment();
    assertThat(text.get()).contains("orders");
  }
}
