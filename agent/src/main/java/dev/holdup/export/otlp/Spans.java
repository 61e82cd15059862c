package dev.holdup.export.otlp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.OpenEnum;
import dev.holdup.base.model.Stall;
import dev.holdup.base.model.TraceContext;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanLimits;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns waits, holds, findings and incidents into spans. Their names and attributes are public
 * interface.
 */
final class Spans {
  /** The instrumentation scope of spans and metrics. */
  static final String SCOPE = "dev.holdup";

  private final Tracer tracer;

  Spans(Resource resource, SpanLimits limits, String version) {
    // The recorder has already followed the parent's decision and applied its rate limits.
    this.tracer =
        SdkTracerProvider.builder()
            .setResource(resource)
            .setSpanLimits(limits)
            .setSampler(Sampler.alwaysOn())
            .addSpanProcessor(new Idle())
            .build()
            .get(SCOPE, version);
  }

  static SpanContext context(TraceContext trace) {
    TraceFlags flags = trace.sampled() ? TraceFlags.getSampled() : TraceFlags.getDefault();
    return SpanContext.create(trace.traceId(), trace.spanId(), flags, TraceState.getDefault());
  }

  SpanData of(SpanQueue.Event event) {
    Span span =
        event instanceof SpanQueue.Found found
            ? finding(found.finding(), found.parent())
            : event instanceof SpanQueue.Stalled stalled
                ? stall(stalled)
                : episode(((SpanQueue.Happened) event).episode());
    return ((ReadableSpan) span).toSpanData();
  }

  private Span episode(Episode episode) {
    String name = episode.detail() instanceof Episode.Wait ? "holdup.wait" : "holdup.hold";
    SpanBuilder builder =
        begin(name, episode.parent(), episode.lock(), episode.kind())
            .setStartTimestamp(episode.startEpochNanos(), NANOSECONDS)
            .setAttribute("thread.name", episode.thread());
    code(builder, episode.function(), episode.stack());
    if (episode.detail() instanceof Episode.Hold hold) {
      builder.setAttribute("holdup.waiters", hold.waiters());
    } else if (episode.detail() instanceof Episode.Wait wait) {
      builder.setAttribute("holdup.outcome", wait.outcome().label());
      if (wait.holder() != null) {
        blame(builder, wait.holder());
      }
    }
    Span span = builder.startSpan();
    span.end(episode.endEpochNanos(), NANOSECONDS);
    return span;
  }

  private static void blame(SpanBuilder builder, Episode.Holder holder) {
    text(builder, "holdup.holder.thread", holder.thread());
    text(builder, "holdup.holder.site", holder.site());
    text(builder, "holdup.holder.stacktrace", String.join("\n", holder.stack()));
    if (holder.trace() != null) {
      builder.addLink(context(holder.trace()));
    }
  }

  private Span finding(Finding finding, @Nullable TraceContext parent) {
    SpanBuilder builder =
        begin("holdup.finding", parent, finding.lock(), finding.kind())
            .setStartTimestamp(finding.firstSeen())
            .setAttribute("holdup.finding.type", finding.type().label())
            .setAttribute("holdup.finding.confidence", finding.confidence().label())
            .setAttribute("holdup.finding.site", finding.site());
    text(builder, "thread.name", finding.evidence().threads().stream().findFirst().orElse(""));
    code(builder, finding.siteMethod(), finding.stack());
    Span span = builder.startSpan().setStatus(StatusCode.ERROR, finding.message());
    span.end(finding.lastSeen());
    return span;
  }

  /** It has no parent, since it belongs to many requests. The figures are the whole incident's. */
  private Span stall(SpanQueue.Stalled stretch) {
    Incident incident = stretch.incident();
    Stall.Root root = incident.stall().root();
    SpanBuilder builder =
        begin("holdup.stall", null, incident.lock(), incident.kind())
            .setStartTimestamp(stretch.start())
            .setAttribute("holdup.incident.id", incident.id())
            .setAttribute("holdup.incident.open", incident.isOpen())
            .setAttribute("holdup.incident.times", incident.times())
            .setAttribute("holdup.incident.cause", incident.cause().label())
            .setAttribute("holdup.incident.message", incident.message())
            .setAttribute("holdup.incident.peak_waiters", incident.peakWaiters())
            .setAttribute("holdup.incident.refused", incident.refused())
            .setAttribute("holdup.incident.wait_seconds", incident.waitSeconds());
    text(builder, "holdup.root.trace_id", root.traceId());
    text(builder, "thread.name", root.threads().stream().findFirst().orElse(""));
    code(builder, incident.root().equals("unknown") ? "" : incident.root(), root.stack());
    Span span = builder.startSpan();
    span.end(stretch.end());
    return span;
  }

  private SpanBuilder begin(
      String name, @Nullable TraceContext parent, String lock, OpenEnum<Kind> kind) {
    return tracer
        .spanBuilder(name)
        .setParent(
            parent == null ? Context.root() : Context.root().with(Span.wrap(context(parent))))
        .setAttribute("holdup.lock", lock)
        .setAttribute("holdup.kind", kind.label());
  }

  private static void code(SpanBuilder builder, String function, List<String> stack) {
    text(builder, "code.function.name", function);
    text(builder, "code.stacktrace", String.join("\n", stack));
  }

  /** Sets an attribute unless its value is empty, which means unknown. */
  private static void text(SpanBuilder builder, String key, String value) {
    if (!value.isEmpty()) {
      builder.setAttribute(key, value);
    }
  }

  /** Does nothing. It exists because an SDK with no processor records no spans. */
  private static final class Idle implements SpanProcessor {
    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
      return false;
    }

    @Override
    public void onEnd(ReadableSpan span) {}

    @Override
    public boolean isEndRequired() {
      return false;
    }
  }
}
