package dev.holdup.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Clock;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // The simpleclient registry.
class SimpleclientTest {
  private static final String OPEN_METRICS = TextFormat.CONTENT_TYPE_OPENMETRICS_100;

  @AutoClose private final FakeAgent agent = new FakeAgent();

  private final CollectorRegistry collectors = new CollectorRegistry(true);

  private io.micrometer.prometheus.PrometheusMeterRegistry bindSimpleclient() {
    return agent.bind(
        new io.micrometer.prometheus.PrometheusMeterRegistry(
            key -> null, collectors, Clock.SYSTEM));
  }

  @Test
  void itHasTheSameBucketsAndExemplarsAsTheNewerClient() {
    agent.show("a \"quoted\\\" name", 3);
    // The newer client repeats an exemplar on the count, and the older writes counts as fractions.
    String newer =
        agent
            .bind(new PrometheusMeterRegistry(key -> null))
            .scrape(OPEN_METRICS)
            .replaceAll("(_count.*) # .*", "$1");
    String older =
        bindSimpleclient().scrape(OPEN_METRICS).replaceAll("(_(bucket|count).*?} \\d+)\\.0", "$1");
    assertThat(older).contains("le=\"0.001\"} 3 # {span_id=", "le=\"+Inf\"} 3");
    assertThat(older.lines()).containsExactlyInAnyOrderElementsOf(newer.lines().toList());
  }

  @Test
  void registriesThatShareTheirCollectorsHaveEachSeriesOnceUntilTheBinderCloses() {
    agent.show("cache", 3);
    bindSimpleclient();
    var second = bindSimpleclient();
    assertThat(second.scrape()).containsOnlyOnce("holdup_acquisitions_total{");
    agent.close();
    assertThat(second.scrape()).isEmpty();
  }
}
