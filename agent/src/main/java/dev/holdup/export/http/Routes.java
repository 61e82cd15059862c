package dev.holdup.export.http;

import dev.holdup.export.prometheus.PrometheusText;
import dev.holdup.export.report.ReportJson;
import dev.holdup.model.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each path gives. Used by one thread. */
final class Routes {
  static final String METRICS = "/metrics";

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  private final Supplier<Snapshot> snapshots;
  private final History history;

  /** Made at the first scrape: a JVM that nobody scrapes never loads Micrometer. */
  private @Nullable PrometheusText metrics;

  Routes(Supplier<Snapshot> snapshots, History history) {
    this.snapshots = snapshots;
    this.history = history;
  }

  Reply answer(Request request) throws IOException {
    Reply reply =
        switch (request.path()) {
          case METRICS -> scrape(request);
          case "/api/report" -> Reply.json(ReportJson.write(snapshots.get()));
          case "/page/history" -> Reply.json(history.json());
          case "/" -> asset("/page/index.html");
          default -> asset(request.path());
        };
    boolean gzip = new Preferences(request.header("accept-encoding")).gzip();
    return (gzip ? reply.gzipped() : reply).with("Vary", "Accept, Accept-Encoding");
  }

  private Reply scrape(Request request) throws IOException {
    if (metrics == null) {
      metrics = new PrometheusText(snapshots);
    }
    String type =
        PrometheusText.contentType(new Preferences(request.header("accept")).openMetrics());
    return Reply.ok(type, metrics.scrape(type));
  }

  private static Reply asset(String path) throws IOException {
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    if (type != null && path.matches("/page/[a-z]+\\.[a-z]+")) {
      try (InputStream content = Routes.class.getResourceAsStream(path.substring(1))) {
        if (content != null) {
          return Reply.ok(type, content.readAllBytes());
        }
      }
    }
    return Reply.error("404 Not Found", "Holdup serves /, /metrics and /api/report.");
  }
}
