package sample.tour;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The sample in a JVM of its own, under the agent. It does not outlive this JVM. */
final class SampleProcess implements AutoCloseable {
  /** Longer than any honest hold, which the shop's read timeout ends after two seconds. */
  static final String LEAK = "3s";

  /** Shorter than a scene, so that one that stalls leaves an incident. */
  static final String STALL = "2s";

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Thread stopper = new Thread(this::stop);
  private final Process process;
  private final Remote remote;

  /**
   * Starts it, with all spans going to {@code otlp}. An {@code agentPort} of 0 takes a free one.
   */
  SampleProcess(Path agent, Path sample, int agentPort, String otlp, Path log, String... arguments)
      throws IOException {
    try (ServerSocket shop = reserve(0);
        ServerSocket page = reserve(agentPort)) {
      remote = new Remote(shop.getLocalPort(), page.getLocalPort());
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-javaagent:%s=port=%s,leak=%s,stall=%s,otlp=%s"
                    .formatted(agent, remote.agentPort(), LEAK, STALL, otlp),
                "-jar",
                sample.toString(),
                "--server.port=" + remote.shopPort(),
                "--management.opentelemetry.tracing.export.schedule-delay=500ms",
                "--management.opentelemetry.tracing.export.otlp.endpoint=" + otlp + "/v1/traces"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    // Settings meant for the user's own services would change the scenes, or send spans elsewhere.
    builder.environment().keySet().removeIf(name -> name.matches("(OTEL|HOLDUP|SAMPLE|SERVER)_.*"));
    builder.environment().put("OTEL_BSP_SCHEDULE_DELAY", "500");
    builder.environment().put("OTEL_SERVICE_NAME", "shop");
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(stopper);
  }

  private static ServerSocket reserve(int port) throws IOException {
    try {
      return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new IOException("Cannot use port " + port + ": " + e.getMessage(), e);
    }
  }

  Remote awaitReady() throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        remote.ping();
        return remote;
      } catch (IOException notYet) {
        if (!process.isAlive() || System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new IOException("The sample did not start", notYet);
        }
        Thread.sleep(100);
      }
    }
  }

  long pid() {
    return process.pid();
  }

  private void stop() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    stop();
    try {
      Runtime.getRuntime().removeShutdownHook(stopper);
    } catch (IllegalStateException shuttingDown) {
      // Ctrl-C: the hook is running already.
    }
  }
}
