package dev.holdup.dashboards;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The HTTP server that the services call. It answers at once, unless it is told to hang. */
final class Upstream implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private volatile CompletableFuture<Boolean> answering = CompletableFuture.completedFuture(true);

  Upstream() throws IOException {
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    server.start();
  }

  private void answer(HttpExchange exchange) throws IOException {
    answering.join();
    try (exchange) {
      boolean large = exchange.getRequestURI().getPath().startsWith("/brochure/");
      byte[] body = large ? new byte[1 << 20] : new byte[] {'1'};
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** It holds its replies back until this is closed. */
  AutoCloseable hang() {
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    answering = later;
    return () -> later.complete(true);
  }

  @Override
  public void close() {
    answering.complete(true);
    server.stop(0);
    threads.shutdownNow();
  }
}
