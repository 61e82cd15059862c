package dev.holdup.export.otlp;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.UserText;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Says what is wrong with the export, sparingly: one warning for an endpoint in five minutes, and
 * one line when it works again. No line quotes a header or a reply.
 */
final class OtlpWarnings {
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final Log log;
  private final LongSupplier nanoClock;
  private final Map<String, Long> lastWarned = new HashMap<>();
  private final Set<String> knownToFail = new HashSet<>();
  private final Set<String> suspectedOfGrpc = new HashSet<>();
  private final Set<String> saidOnce = new HashSet<>();

  OtlpWarnings(Log log, LongSupplier nanoClock) {
    this.log = log;
    this.nanoClock = nanoClock;
  }

  void unused(String reason) {
    log.line("nothing is sent over OTLP: " + reason);
  }

  void ignored(String key, String value, String expected) {
    log.line("ignoring " + key + "=" + UserText.cut(value) + ": expected " + expected);
  }

  /** The export could not be set up. */
  void unusable(Throwable cause) {
    String reason = cause instanceof LinkageError ? cause.toString() : "" + cause.getMessage();
    // The SDK quotes a header's name, which holds the secret where the = was forgotten.
    unused(
        reason.contains("header")
            ? "OTEL_EXPORTER_OTLP_HEADERS must read name=value,name=value, with no space in a name,"
                + " no control character in a value, and %25 for a percent sign"
            : reason.replaceAll("//.*@", "//"));
  }

  /** Says once that gRPC is not supported, and what to change. */
  void grpc(String evidence) {
    once(
        "grpc",
        evidence
            + ", but Holdup sends OTLP over HTTP, not gRPC. Give it the collector's HTTP port, as"
            + " in otlp=http://HOST:4318, or with otlp=env set that endpoint and"
            + " OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf");
  }

  /**
   * Gives the gRPC advice, and logs no failure of this endpoint until it has accepted a request.
   */
  synchronized void grpcAt(String endpoint, String evidence) {
    suspectedOfGrpc.add(endpoint);
    grpc(endpoint + " " + evidence);
  }

  synchronized void failed(String endpoint, String reason) {
    if (!suspectedOfGrpc.contains(endpoint)) {
      warn(endpoint, "cannot send to " + endpoint + ": " + reason + ". Export resumes by itself");
    }
  }

  synchronized void rejected(String endpoint, int items) {
    warn(
        endpoint,
        endpoint
            + " rejected "
            + items
            + " of a request's spans or points. The collector's log may say why");
  }

  private void warn(String endpoint, String line) {
    long now = nanoClock.getAsLong();
    Long last = lastWarned.get(endpoint);
    if (last == null || now - last >= QUIET_NANOS) {
      lastWarned.put(endpoint, now);
      knownToFail.add(endpoint);
      log.line(line);
    }
  }

  private synchronized void once(String topic, String line) {
    if (saidOnce.add(topic)) {
      log.line(line);
    }
  }

  void queueFull(int capacity) {
    once(
        "queue",
        "the queue of "
            + capacity
            + " spans is full, and drops the oldest;"
            + " holdup_agent_spans_dropped_total counts them");
  }

  synchronized void succeeded(String endpoint) {
    suspectedOfGrpc.remove(endpoint);
    if (knownToFail.remove(endpoint)) {
      log.line("sending to " + endpoint + " again");
    }
  }
}
