package dev.holdup.export.http;

import dev.holdup.base.model.Source;
import dev.holdup.export.prometheus.PrometheusText;
import dev.holdup.export.report.ReportJson;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What each path gives. Used by one thread. */
final class Routes {
  static final String METRICS = "/metrics";

  /** Makes a response, and gzips it if the request accepts that. An exception becomes a 500. */
  interface Finish {
    Response of(Callable<Response> content);
  }

  private final Source source;
  private final History history;
  private final Function<Throwable, Response> failure;

  /** Made at the first scrape: a JVM that nobody scrapes never loads Micrometer. */
  private @Nullable PrometheusText metrics;

  Routes(Source source, History history, Function<Throwable, Response> failure) {
    this.source = source;
    this.history = history;
    this.failure = failure;
  }

  Answer answer(RequestHead request) {
    Finish finish = content -> finish(request, content);
    return switch (request.path()) {
      case METRICS -> finish.of(() -> scrape(request));
      case "/api/report" -> finish.of(() -> Response.json(ReportJson.write(source.snapshot())));
      case "/api/profile" -> ProfileRoute.answer(request, source, finish);
      case "/page/history" -> finish.of(() -> Response.json(history.json()));
      case "/" -> finish.of(() -> asset("/page/index.html"));
      default -> finish.of(() -> asset(request.path()));
    };
  }

  private Response finish(RequestHead request, Callable<Response> content) {
    try {
      Response reply = content.call();
      boolean gzip = new AcceptHeader(request.header("accept-encoding")).gzip();
      return (gzip ? reply.gzipped() : reply).with("Vary", "Accept, Accept-Encoding");
    } catch (Exception | Error e) {
      return failure.apply(e);
    }
  }

  private Response scrape(RequestHead request) throws IOException {
    if (metrics == null) {
      metrics = new PrometheusText(source::snapshot);
    }
    String type =
        PrometheusText.contentType(new AcceptHeader(request.header("accept")).openMetrics());
    return Response.ok(type, metrics.scrape(type));
  }

  private static Response asset(String path) throws IOException {
    Asset asset = Asset.at(path.substring(Math.min(1, path.length())));
    return asset != null
        ? Response.ok(asset.type(), asset.content())
        : Response.error(
            "404 Not Found", "Holdup serves /, /metrics, /api/report and /api/profile.");
  }
}
