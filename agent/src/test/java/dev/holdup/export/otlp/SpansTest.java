package dev.holdup.export.otlp;

import static dev.holdup.export.otlp.Collector.attributes;
import static dev.holdup.export.otlp.Collector.hex;
import static dev.holdup.export.otlp.Samples.JOB;
import static dev.holdup.export.otlp.Samples.REQUEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.TraceContext;
import dev.holdup.export.Snapshots;
import dev.holdup.export.report.RichReport;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SpansTest {
  @Test
  void aWaitHasItsRealTimesItsParentAndItsHolder() throws Exception {
    Episode.Holder holder =
        new Episode.Holder("reloader", "a.B.c(B.java:1)", List.of("x", "y"), JOB);
    Span span =
        received(
            to -> to.happened(Samples.episode(REQUEST, new Episode.Wait(Outcome.TIMEOUT, holder))));

    assertThat(span.getName()).isEqualTo("holdup.wait");
    assertThat(span.getStartTimeUnixNano()).isEqualTo(5_000);
    assertThat(span.getEndTimeUnixNano()).isEqualTo(9_000);
    assertThat(hex(span.getTraceId())).isEqualTo(REQUEST.traceId());
    assertThat(hex(span.getParentSpanId())).isEqualTo(REQUEST.spanId());
    assertThat(span.getLinksList())
        .map(link -> hex(link.getTraceId()) + hex(link.getSpanId()))
        .containsExactly(JOB.traceId() + JOB.spanId());
    assertThat(attributes(span))
        .isEqualTo(
            Map.of(
                "holdup.lock", Samples.LOCK,
                "holdup.kind", "monitor",
                "thread.name", "http-1",
                "code.function.name", "com.acme.Cache.get",
                "code.stacktrace", String.join("\n", Samples.STACK),
                "holdup.outcome", "timeout",
                "holdup.holder.thread", "reloader",
                "holdup.holder.site", "a.B.c(B.java:1)",
                "holdup.holder.stacktrace", "x\ny"));
  }

  @Test
  void aHoldWithNoParentStartsItsOwnTrace() throws Exception {
    Span span = received(to -> to.happened(Samples.hold()));

    assertThat(span.getName()).isEqualTo("holdup.hold");
    assertThat(span.getParentSpanId().isEmpty()).isTrue();
    assertThat(hex(span.getTraceId())).hasSize(32).isNotEqualTo("0".repeat(32));
    assertThat(attributes(span)).containsEntry("holdup.waiters", "3");
  }

  @Test
  void aFindingIsAnErrorEvenUnderAnUnsampledParent() throws Exception {
    TraceContext unsampled = new TraceContext(JOB.traceId(), JOB.spanId(), false);
    Span span = received(to -> to.found(Samples.finding(), unsampled));

    assertThat(span.getName()).isEqualTo("holdup.finding");
    assertThat(hex(span.getParentSpanId())).isEqualTo(JOB.spanId());
    assertThat(span.getStatus().getCode()).isEqualTo(Status.StatusCode.STATUS_CODE_ERROR);
    assertThat(span.getStatus().getMessage()).isEqualTo("never unlocked");
    assertThat(attributes(span))
        .containsEntry("holdup.finding.type", "lock_leak")
        .containsEntry("holdup.kind", "reentrant_lock")
        .containsEntry("thread.name", "http-2")
        .containsKeys("code.function.name", "code.stacktrace");
  }

  @Test
  void anIncidentHasItsRootItsCauseAndItsDamage() throws Exception {
    Incident open = RichReport.snapshot().incidents().get(0);
    Span span = received(to -> to.changed(open, Incident.Change.CUT_SHORT));

    assertThat(span.getName()).isEqualTo("holdup.stall");
    assertThat(Instant.EPOCH.plusNanos(span.getStartTimeUnixNano())).isEqualTo(open.started());
    assertThat(span.getEndTimeUnixNano() - span.getStartTimeUnixNano()).isEqualTo(12_125_000_000L);
    assertThat(attributes(span))
        .containsOnly(
            entry("holdup.lock", Snapshots.BULKHEAD),
            entry("holdup.kind", "semaphore"),
            entry("thread.name", "batch"),
            entry("code.function.name", "com.acme.Client.call"),
            entry("code.stacktrace", String.join("\n", Snapshots.STACK)),
            entry("holdup.root.trace_id", "0af7651916cd43dd8448eb211c80319c"),
            entry("holdup.incident.id", "2"),
            entry("holdup.incident.open", "true"),
            entry("holdup.incident.times", "1"),
            entry("holdup.incident.cause", "slower_holds"),
            entry("holdup.incident.message", open.message()),
            entry("holdup.incident.peak_waiters", "7"),
            entry("holdup.incident.refused", "12"),
            entry("holdup.incident.wait_seconds", "80.5"));
  }

  private static Span received(Consumer<Listener> event) throws Exception {
    try (Collector collector = new Collector()) {
      Rig rig = new Rig();
      OtlpExport export = rig.start(collector.url(), "bsp.schedule.delay=1h");
      event.accept(export);
      export.finish(30_000);
      assertThat(rig.lines).isEmpty();
      assertThat(collector.spans()).hasSize(1);
      return collector.spans().get(0);
    }
  }
}
