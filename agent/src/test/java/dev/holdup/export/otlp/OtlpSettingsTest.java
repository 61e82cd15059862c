package dev.holdup.export.otlp;

import static dev.holdup.export.otlp.Collector.attributes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health.Count;
import dev.holdup.export.otlp.Collector.Mood;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtlpSettingsTest {
  @AutoClose private final Collector collector;
  private final Rig rig = new Rig();
  private final String endpoint;

  OtlpSettingsTest() throws IOException {
    collector = new Collector();
    endpoint = "exporter.otlp.endpoint=" + collector.url();
  }

  @Test
  void aUrlWinsOverTheSettingsOfTheApplicationsOwnExport() throws Exception {
    rig.sendOne(
        collector.url() + "/base/",
        "exporter.otlp.traces.endpoint=" + collector.url() + "/other/traces",
        "exporter.otlp.protocol=grpc",
        "traces.exporter=none",
        "metrics.exporter=prometheus",
        "traces.sampler=xray",
        "propagators=b3",
        "config.file=otel.yaml");

    assertThat(collector.paths()).containsExactlyInAnyOrder("/base/v1/traces", "/base/v1/metrics");
    assertThat(rig.lines).isEmpty();
  }

  @Test
  void envFollowsTheStandardSettings() throws Exception {
    rig.sendOne(
        "env",
        endpoint,
        "exporter.otlp.metrics.endpoint=" + collector.url() + "/own",
        "exporter.otlp.headers=Authorization=Bearer%20abc==",
        "exporter.otlp.compression=gzip",
        "service.name=shop",
        "resource.attributes=team=pay%20ments",
        "attribute.value.length.limit=8");

    assertThat(collector.paths()).containsExactlyInAnyOrder("/v1/traces", "/own");
    assertThat(collector.requests)
        .allSatisfy(
            request -> {
              assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer abc==");
              assertThat(request.headers().getFirst("Content-Encoding")).isEqualTo("gzip");
            });
    assertThat(attributes(collector.traces.get(0).getResource().getAttributesList()))
        .containsEntry("service.name", "shop")
        .containsEntry("team", "pay ments")
        .containsKey("service.instance.id")
        .isEqualTo(attributes(collector.metrics.get(0).getResource().getAttributesList()));
    assertThat(attributes(collector.spans().get(0))).containsEntry("code.stacktrace", "com.acme");
  }

  @Test
  void theUsersInstanceIdIsKept() throws Exception {
    rig.sendOne(collector.url(), "resource.attributes=service.instance.id=pod-7");

    assertThat(attributes(collector.metrics.get(0).getResource().getAttributesList()))
        .containsEntry("service.instance.id", "pod-7");
  }

  @ParameterizedTest
  @CsvSource({
    "traces.exporter=none, /v1/metrics",
    "traces.exporter=zipkin, /v1/metrics",
    "metrics.exporter=prometheus, /v1/traces"
  })
  void envLeavesOutASignalThatGoesElsewhere(String setting, String path) throws Exception {
    rig.sendOne("env", endpoint, setting);

    assertThat(collector.paths()).containsExactly(path);
    assertThat(rig.count(Count.SPANS_DROPPED_QUEUE)).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "sdk.disabled=true, OTEL_SDK_DISABLED",
    "exporter.otlp.protocol=grpc, OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    "exporter.otlp.certificate=missing.pem, missing.pem"
  })
  void whatStopsTheExportGetsOneLine(String setting, String words) throws Exception {
    rig.sendOne("env", endpoint, setting);

    assertThat(collector.requests).isEmpty();
    assertThat(rig.lines).singleElement().asString().contains(words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metric.export.interval=0",
        "bsp.schedule.delay=-1",
        "bsp.max.queue.size=many",
        "bsp.max.export.batch.size=0",
        "exporter.otlp.timeout=-5",
        "exporter.otlp.traces.timeout=soon",
        "exporter.otlp.compression=zstd",
        "exporter.otlp.protocol=udp",
        "exporter.otlp.metrics.temporality.preference=both",
        "metrics.exemplar.filter=some",
        "attribute.value.length.limit=-1",
        "resource.attributes=team",
        "sdk.disabled=yes"
      })
  void aBadNumberOrWordGetsOneLineAndItsDefault(String setting) throws Exception {
    rig.sendOne("env", endpoint, setting);
    assertThat(collector.paths()).containsExactlyInAnyOrder("/v1/traces", "/v1/metrics");
    assertThat(rig.lines).singleElement().asString().contains("otel." + setting + ": expected ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bsp.schedule.delay=0",
        "bsp.max.queue.size=2147483647",
        "exporter.otlp.traces.endpoint=",
        "exporter.otlp.certificate=",
        "exporter.otlp.client.key= ",
        "exporter.otlp.compression=",
        "exporter.otlp.metrics.temporality.preference=",
        "exporter.otlp.metrics.default.histogram.aggregation=any",
        "service.name=",
        "exporter.otlp.compression=GZIP",
        "traces.exporter=OTLP"
      })
  void whatTheSpecificationAllowsIsTaken(String setting) throws Exception {
    rig.sendOne("env", endpoint, setting);
    assertThat(collector.paths()).containsExactlyInAnyOrder("/v1/traces", "/v1/metrics");
    assertThat(rig.lines).isEmpty();
    assertThat(attributes(collector.metrics.get(0).getResource().getAttributesList()))
        .containsEntry("service.name", "unknown_service:java");
  }

  @Test
  void theLimitOnAttributesApplies() throws Exception {
    rig.sendOne("env", endpoint, "attribute.count.limit=4", "span.attribute.count.limit=2");
    assertThat(attributes(collector.spans().get(0))).containsOnlyKeys("holdup.lock", "holdup.kind");
  }

  @Test
  void aBadEndpointIsQuotedWithoutItsPassword() throws Exception {
    rig.sendOne("env", endpoint.replace("//", "//me:s3cret@") + "/a b");

    assertThat(rig.lines).singleElement().asString().contains(collector.url()).doesNotContain("s3");
  }

  @Test
  void aDisabledSdkWinsOverAUrl() throws Exception {
    rig.sendOne(collector.url(), "sdk.disabled=true");

    assertThat(collector.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Authorization=s3cret",
        "Authorization: Basic s3cret==",
        "Authorization s3cret",
        "Authorization=s3cret%0AX:y",
        "Authorization=%s3cret",
        "Authorization: s3cret=%zz"
      })
  void noLineShowsAHeaderOrAPassword(String headers) throws Exception {
    collector.become(Mood.UNAUTHORIZED);
    rig.sendOne(collector.url().replace("//", "//me:s3cret@"), "exporter.otlp.headers=" + headers);

    assertThat(rig.lines).isNotEmpty().noneMatch(line -> line.contains("s3"));
  }
}
