package dev.holdup.export.otlp;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health.Count;
import dev.holdup.export.otlp.Collector.Mood;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SenderTest {
  private final Rig rig = new Rig();

  @Test
  void aRefusedBatchIsSentAgainNoSoonerThanTheCollectorAsks() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.TOO_MANY_REQUESTS);
      try (OtlpExport export = rig.start(collector.url(), "exporter.otlp.timeout=60s")) {
        export.happened(Samples.hold());
        eventually(() -> assertThat(collector.requests).isNotEmpty());
        collector.become(Mood.WELL);
        eventually(() -> assertThat(collector.spans()).hasSize(1));
      }
      assertThat(collector.requests.get(1).nanoTime() - collector.requests.get(0).nanoTime())
          .isGreaterThanOrEqualTo(TimeUnit.SECONDS.toNanos(2));
      assertThat(rig.count(Count.SPANS_DROPPED_EXPORT)).isZero();
      assertThat(rig.lines).isEmpty();
    }
  }

  @Test
  void whatTheCollectorRejectsIsCountedAndNotSentAgain() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.CHOOSY);
      OtlpExport export = rig.start(collector.url(), "bsp.schedule.delay=1h");
      for (int i = 0; i < 5; i++) {
        export.happened(Samples.hold());
      }
      export.finish(30_000);
      assertThat(collector.requests).hasSize(2);
    }
    assertThat(rig.count(Count.SPANS_DROPPED_EXPORT)).isEqualTo(2);
    assertThat(rig.count(Count.ERRORS_EXPORTER)).isEqualTo(2);
    assertThat(rig.lines)
        .hasSize(2)
        .allMatch(line -> line.contains("rejected 2 ") && !line.contains("s3"));
  }

  @Test
  void aDeltaDoesNotRepeatWhatAPartialSuccessStored() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.CHOOSY);
      OtlpExport export =
          rig.start(
              collector.url(),
              "metric.export.interval=10",
              "exporter.otlp.metrics.temporality.preference=Delta");
      eventually(() -> assertThat(collector.metrics).hasSizeGreaterThan(1));
      export.finish(30_000);
      assertThat(
              collector.metrics.stream()
                  .flatMap(push -> Collector.metricsOf(push).stream())
                  .filter(metric -> metric.getName().equals("holdup.acquisitions"))
                  .mapToDouble(metric -> metric.getSum().getDataPoints(0).getAsDouble())
                  .sum())
          .isEqualTo(1);
    }
  }

  @Test
  void aReplyWhoseBodyNeverEndsIsStillASuccess() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      new Thread(() -> greet(server, "HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8))).start();
      rig.sendOne("http://127.0.0.1:" + server.getLocalPort());
    }
    assertThat(rig.count(Count.ERRORS_EXPORTER)).isZero();
    assertThat(rig.lines).isEmpty();
  }

  @Test
  void behindAHangingCollectorTheQueueIsBoundedAndClosingEndsEveryThread() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.HANGING);
      try (OtlpExport export =
          rig.start(collector.url(), "bsp.max.queue.size=10", "exporter.otlp.timeout=0")) {
        export.happened(Samples.hold());
        eventually(() -> assertThat(collector.requests).isNotEmpty());
        for (int i = 0; i < 100; i++) {
          export.happened(Samples.hold());
        }
        assertThat(rig.count(Count.SPANS_DROPPED_QUEUE)).isEqualTo(90);
      }
      eventually(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .noneMatch(thread -> thread.getName().startsWith("holdup-otlp")));
    }
  }

  @Test
  void aGrpcServerOnAnyPortGetsOneLine() throws Exception {
    byte[] settingsFrame = {0, 0, 0, 4, 0, 0, 0, 0, 0};
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      new Thread(() -> greet(server, settingsFrame)).start();
      rig.sendOne("http://127.0.0.1:" + server.getLocalPort());
    }
    assertThat(rig.lines).singleElement().asString().contains("like a gRPC server", ":4318");
  }

  private static void greet(ServerSocket server, byte[] greeting) {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        client.getOutputStream().write(greeting);
        client.getInputStream().readAllBytes();
      } catch (IOException hungUp) {
        // The next client, or the end.
      }
    }
  }

  @Test
  void theJvmsHttpProxyIsUsed() throws Exception {
    ProxySelector before = ProxySelector.getDefault();
    try (Collector proxy = new Collector();
        Collector target = new Collector()) {
      ProxySelector.setDefault(
          ProxySelector.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), proxy.port())));
      rig.sendOne(target.url());

      assertThat(target.requests).isEmpty();
      assertThat(proxy.requests)
          .map(request -> request.target().toString())
          .contains(target.url() + "/v1/traces");
    } finally {
      ProxySelector.setDefault(before);
    }
  }
}
