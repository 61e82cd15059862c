package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Spring Boot services of this repository, each with healthy routes that only need CPU. */
enum Service {
  /** Too few connections for its bulkhead to refuse one. */
  SAMPLE("sample-app/target/holdup-sample.jar", 16, "POST /payments,GET /products"),
  /** As many connections as it has to its database, like the next. */
  ORDERS("dashboards/services/orders/target/orders.jar", 4, "GET /stock/1"),
  QUOTES("dashboards/services/quotes/target/quotes.jar", 4, "GET /stock/1");

  private static final Pattern STARTED = Pattern.compile("process running for ([\\d.]+)\\)");

  final int connections;
  private final String jar;
  private final String routes;

  Service(String jar, int connections, String routes) {
    this.jar = jar;
    this.connections = connections;
    this.routes = routes;
  }

  List<String> routes() {
    return List.of(routes.split(",", -1));
  }

  Launch launch(int port) throws IOException {
    Path file = Launch.locationOf(Service.class).resolve("../../../../" + jar).normalize();
    if (!Files.isRegularFile(file)) {
      throw new IOException("There is no " + file + ". Build it first.");
    }
    return Launch.command(
        "-jar", file.toString(), "--server.address=127.0.0.1", "--server.port=" + port);
  }

  /** Waits for Spring Boot to say that it has started, and returns the JVM's age then. */
  static double awaitStart(Entrant server) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
    while (System.nanoTime() - deadline < 0 && ProcessHandle.of(server.jvm().pid()).isPresent()) {
      Matcher started = STARTED.matcher(server.jvm().stdout());
      if (started.find()) {
        server.settle();
        return Double.parseDouble(started.group(1));
      }
      Thread.sleep(100);
    }
    throw new IOException("It did not start:\n" + server.jvm().stdout() + server.jvm().stderr());
  }

  /** Sends one request, which must succeed. A route reads {@code GET /path}. */
  static void call(int port, String route) throws IOException {
    String[] parts = route.split(" ", 2);
    URI address = URI.create("http://127.0.0.1:" + port + parts[1]);
    HttpURLConnection call = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    call.setRequestMethod(parts[0]);
    call.setInstanceFollowRedirects(false);
    if (call.getResponseCode() / 100 != 2) {
      throw new IOException(route + " was answered with " + call.getResponseCode());
    }
    call.disconnect();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
