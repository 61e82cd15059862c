package dev.holdup.export.http;

import dev.holdup.export.prometheus.PrometheusText;
import dev.holdup.export.report.ReportJson;
import dev.holdup.model.Source;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What each path gives. Used by one thread. */
final class Routes {
  static final String METRICS = "/metrics";

  /** Makes a reply, and packs it as its request asks. A failure becomes a reply too. */
  interface Finish {
    Reply of(Callable<Reply> content);
  }

  private final Source source;
  private final History history;
  private final Function<Throwable, Reply> failure;

  /** Made at the first scrape: a JVM that nobody scrapes never loads Micrometer. */
  private @Nullable PrometheusText metrics;

  Routes(Source source, History history, Function<Throwable, Reply> failure) {
    this.source = source;
    this.history = history;
    this.failure = failure;
  }

  Answer answer(Request request) {
    Finish finish = content -> finish(request, content);
    return switch (request.path()) {
      case METRICS -> finish.of(() -> scrape(request));
      case "/api/report" -> finish.of(() -> Reply.json(ReportJson.write(source.snapshot())));
      case "/api/profile" -> ProfileRoute.answer(request, source, finish);
      case "/page/history" -> finish.of(() -> Reply.json(history.json()));
      case "/" -> finish.of(() -> asset("/page/index.html"));
      default -> finish.of(() -> asset(request.path()));
    };
  }

  private Reply finish(Request request, Callable<Reply> content) {
    try {
      Reply reply = content.call();
      boolean gzip = new Preferences(request.header("accept-encoding")).gzip();
      return (gzip ? reply.gzipped() : reply).with("Vary", "Accept, Accept-Encoding");
    } catch (Exception | Error e) {
      return failure.apply(e);
    }
  }

  private Reply scrape(Request request) throws IOException {
    if (metrics == null) {
      metrics = new PrometheusText(source::snapshot);
    }
    String type =
        PrometheusText.contentType(new Preferences(request.header("accept")).openMetrics());
    return Reply.ok(type, metrics.scrape(type));
  }

  private static Reply asset(String path) throws IOException {
    Asset asset = Asset.at(path.substring(Math.min(1, path.length())));
    return asset != null
        ? Reply.ok(asset.type(), asset.content())
        : Reply.error("404 Not Found", "Holdup serves /, /metrics, /api/report and /api/profile.");
  }
}
