package dev.holdup.export.otlp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.common.export.Compressor;
import io.opentelemetry.sdk.common.export.HttpResponse;
import io.opentelemetry.sdk.common.export.HttpSender;
import io.opentelemetry.sdk.common.export.HttpSenderConfig;
import io.opentelemetry.sdk.common.export.MessageWriter;
import io.opentelemetry.sdk.common.export.RetryPolicy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/**
 * Delivers one exporter's requests, with the retries that OTLP asks for. It is synchronous: an
 * export's result is complete when the call returns, within the configured timeout. Once the agent
 * is closing it stops backing off, and each request gets one more attempt.
 */
final class Sender implements HttpSender {
  private static final int GRPC_PORT = 4317;
  private static final Set<Integer> RETRYABLE = Set.of(429, 502, 503, 504);
  private static final long LONGEST_RETRY_AFTER_SECONDS = 60;

  private final HttpSenderConfig config;
  private final CollectorEndpoint endpoint;
  private final CountDownLatch closing;
  private final OtlpWarnings warnings;
  private long notBefore = System.nanoTime();

  Sender(HttpSenderConfig config, CountDownLatch closing, OtlpWarnings warnings) {
    this.config = config;
    this.endpoint = new CollectorEndpoint(config);
    this.closing = closing;
    this.warnings = warnings;
    if (endpoint.port() == GRPC_PORT) {
      warnings.grpcAt(endpoint.name(), "is on gRPC's usual port");
    }
  }

  @Override
  public void send(
      MessageWriter message, Consumer<HttpResponse> onResponse, Consumer<Throwable> onError) {
    try {
      CollectorReply reply = deliver(encode(message));
      if (reply.rejected() > 0) {
        warnings.rejected(endpoint.name(), reply.rejected());
        onError.accept(new PartlyRejected(reply.rejected()));
        return;
      }
      if (reply.accepted()) {
        warnings.succeeded(endpoint.name());
      } else if (reply.grpc()) {
        warnings.grpcAt(endpoint.name(), "answers like a gRPC server");
      } else {
        warnings.failed(endpoint.name(), "HTTP status " + reply.status());
      }
      onResponse.accept(reply);
    } catch (IOException e) {
      warnings.failed(endpoint.name(), e.toString());
      onError.accept(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      onError.accept(e);
    }
  }

  private byte[] encode(MessageWriter message) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Compressor compressor = config.getCompressor();
    try (OutputStream out = compressor == null ? bytes : compressor.compress(bytes)) {
      message.writeMessage(out);
    }
    return bytes.toByteArray();
  }

  private CollectorReply deliver(byte[] body) throws IOException, InterruptedException {
    pause();
    long deadline = System.nanoTime() + config.getTimeout().toNanos();
    for (int attempt = 1; ; attempt++) {
      boolean last = closing.getCount() == 0;
      try {
        CollectorReply reply = endpoint.post(body, deadline);
        if (!RETRYABLE.contains(reply.status())
            || !planRetry(attempt, reply.retryAfterSeconds(), deadline)
            || last) {
          return reply;
        }
      } catch (IOException e) {
        if (e instanceof SSLException || !planRetry(attempt, 0, deadline) || last) {
          throw e;
        }
      }
      pause();
    }
  }

  /** Sets the time of the next attempt, and tells whether this request may still make it. */
  private boolean planRetry(int attempt, long retryAfterSeconds, long deadline) {
    RetryPolicy policy = config.getRetryPolicy();
    long wait = TimeUnit.SECONDS.toNanos(Math.min(retryAfterSeconds, LONGEST_RETRY_AFTER_SECONDS));
    if (wait == 0 && policy != null) {
      double backoff =
          policy.getInitialBackoff().toNanos()
              * Math.pow(policy.getBackoffMultiplier(), attempt - 1);
      double jitter = ThreadLocalRandom.current().nextDouble(0.8, 1.2);
      wait = (long) (Math.min(backoff, (double) policy.getMaxBackoff().toNanos()) * jitter);
    }
    notBefore = System.nanoTime() + wait;
    return policy != null && attempt < policy.getMaxAttempts() && deadline - notBefore > 0;
  }

  private void pause() throws InterruptedException {
    boolean unused = closing.await(notBefore - System.nanoTime(), NANOSECONDS);
  }

  @Override
  public CompletableResultCode shutdown() {
    return CompletableResultCode.ofSuccess();
  }
}
