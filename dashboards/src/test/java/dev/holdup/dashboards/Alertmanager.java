package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpServer;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A real Alertmanager on loopback with the shipped routing, sped up like {@link Prometheus}. Each
 * receiver is given a webhook that leads back here.
 */
final class Alertmanager implements AutoCloseable {
  private static final String WEBHOOK =
      "$0\n    webhook_configs: [{url: 'http://127.0.0.1:%d/', send_resolved: false}]";

  private final List<JsonObject> notifications = new CopyOnWriteArrayList<>();
  private final HttpServer webhook =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final Loopback api = new Loopback(Launch.freePort());
  private final Process process;

  Alertmanager(Path folder) throws IOException {
    String routing =
        Prometheus.scaled(Shipped.ROUTING)
            .replaceAll("- name: \\w+", WEBHOOK.formatted(webhook.getAddress().getPort()));
    process =
        new ProcessBuilder(
                "prometheus-alertmanager",
                "--config.file=" + Files.writeString(folder.resolve("alertmanager.yml"), routing),
                "--storage.path=" + folder.resolve("alertmanager"),
                "--web.listen-address=127.0.0.1:" + api.port(),
                "--cluster.listen-address=")
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/alertmanager.log").toFile())
            .start();
    webhook.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            notifications.add(JsonParser.parseString(body).getAsJsonObject());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    webhook.start();
  }

  void awaitStart() throws Exception {
    eventually(Duration.ofMinutes(1), () -> api.send("GET", "/-/ready"));
  }

  int port() {
    return api.port();
  }

  /** What the receivers have been sent so far. */
  List<JsonObject> notifications() {
    return List.copyOf(notifications);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    webhook.stop(0);
  }
}
