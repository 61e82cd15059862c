package dev.holdup.export.otlp;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTracePartialSuccess;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceResponse;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** An OTLP/HTTP receiver on loopback that decodes what it gets, and misbehaves on request. */
final class Collector implements AutoCloseable {
  enum Mood {
    WELL,
    DOWN,
    SLOW,
    HANGING,
    TOO_MANY_REQUESTS,
    UNAVAILABLE,
    /** Takes each request, and says that it rejected two of its spans or points. */
    CHOOSY,
    /** Refuses, and quotes the request's credentials in the reply. */
    UNAUTHORIZED
  }

  record Request(URI target, Headers headers, long nanoTime) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  final List<ResourceSpans> traces = new CopyOnWriteArrayList<>();
  final List<ResourceMetrics> metrics = new CopyOnWriteArrayList<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final SSLContext tls;
  private HttpServer server;
  private int port;
  private volatile Mood mood = Mood.WELL;

  Collector() throws IOException {
    this(null);
  }

  Collector(SSLContext tls) throws IOException {
    this.tls = tls;
    listen();
  }

  private void listen() throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(
          new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters connection) {
              SSLParameters parameters = tls.getDefaultSSLParameters();
              parameters.setNeedClientAuth(true);
              connection.setSSLParameters(parameters);
            }
          });
    }
    port = server.getAddress().getPort();
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  int port() {
    return port;
  }

  String url() {
    return (tls == null ? "http" : "https") + "://127.0.0.1:" + port;
  }

  void become(Mood next) throws IOException {
    if (next == Mood.DOWN) {
      server.stop(0);
    } else if (mood == Mood.DOWN) {
      listen();
    }
    mood = next;
  }

  private void answer(HttpExchange exchange) throws IOException {
    Mood now = mood;
    Headers headers = exchange.getRequestHeaders();
    requests.add(new Request(exchange.getRequestURI(), headers, System.nanoTime()));
    try (exchange) {
      if (now == Mood.HANGING || now == Mood.SLOW) {
        Thread.sleep(now == Mood.SLOW ? 700 : Long.MAX_VALUE);
      }
      InputStream body = exchange.getRequestBody();
      boolean zipped = "gzip".equals(headers.getFirst("Content-Encoding"));
      byte[] message = (zipped ? new GZIPInputStream(body) : body).readAllBytes();
      switch (now) {
        case TOO_MANY_REQUESTS -> {
          exchange.getResponseHeaders().add("Retry-After", "2");
          exchange.sendResponseHeaders(429, -1);
        }
        case UNAVAILABLE -> exchange.sendResponseHeaders(503, -1);
        case UNAUTHORIZED -> {
          byte[] reply = headers.getFirst("Authorization").getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(401, reply.length);
          exchange.getResponseBody().write(reply);
        }
        case CHOOSY -> {
          keep(exchange.getRequestURI().getPath(), message);
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(partialSuccess(2));
        }
        default -> {
          keep(exchange.getRequestURI().getPath(), message);
          exchange.sendResponseHeaders(200, -1);
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  static byte[] partialSuccess(long rejected) {
    return ExportTraceServiceResponse.newBuilder()
        .setPartialSuccess(
            ExportTracePartialSuccess.newBuilder()
                .setRejectedSpans(rejected)
                .setErrorMessage("s3cret is over its quota"))
        .build()
        .toByteArray();
  }

  private void keep(String path, byte[] message) throws IOException {
    if (path.endsWith("traces")) {
      traces.addAll(ExportTraceServiceRequest.parseFrom(message).getResourceSpansList());
    } else {
      metrics.addAll(ExportMetricsServiceRequest.parseFrom(message).getResourceMetricsList());
    }
  }

  List<String> paths() {
    return requests.stream().map(request -> request.target().getPath()).distinct().toList();
  }

  List<Span> spans() {
    return traces.stream()
        .flatMap(resource -> resource.getScopeSpansList().stream())
        .flatMap(scope -> scope.getSpansList().stream())
        .toList();
  }

  /** The spans of this name for locks whose name ends so. */
  List<Span> spans(String name, String lock) {
    return spans().stream()
        .filter(span -> span.getName().equals(name))
        .filter(span -> attributes(span).get("holdup.lock").endsWith(lock))
        .toList();
  }

  static List<Metric> metricsOf(ResourceMetrics push) {
    return push.getScopeMetrics(0).getMetricsList();
  }

  static Map<String, String> attributes(Span span) {
    return attributes(span.getAttributesList());
  }

  static Map<String, String> attributes(List<KeyValue> pairs) {
    return pairs.stream()
        .collect(
            Collectors.toMap(
                KeyValue::getKey,
                pair -> String.valueOf(pair.getValue().getAllFields().values().iterator().next())));
  }

  static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
