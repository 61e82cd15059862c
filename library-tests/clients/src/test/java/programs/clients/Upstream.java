package programs.clients;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** A server on the loopback address. The end of a path says how it answers. */
final class Upstream {
  private static final int MEGABYTE = 1 << 20;

  /** Requests for {@code held} are answered once this is complete. */
  final CompletableFuture<Boolean> gate = new CompletableFuture<>();

  /** Gets a permit as each of those arrives. */
  final Semaphore held = new Semaphore(0);

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  Upstream() throws IOException {
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", this::answer);
    server.start();
  }

  InetSocketAddress address() {
    return server.getAddress();
  }

  String url(String path) {
    return "http://127.0.0.1:" + address().getPort() + path;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      if (path.endsWith("held")) {
        held.release();
        gate.join();
      }
      int size = path.endsWith("large") ? 32 * MEGABYTE : path.endsWith("small") ? 100 : 0;
      exchange.sendResponseHeaders(200, size == 0 ? -1 : size);
      if (size > 0) {
        exchange.getResponseBody().write(new byte[size]);
      }
    }
  }
}
