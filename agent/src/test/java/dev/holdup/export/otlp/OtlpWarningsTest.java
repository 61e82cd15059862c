package dev.holdup.export.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.log.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class OtlpWarningsTest {
  private final List<String> lines = new ArrayList<>();
  private long now;
  private final OtlpWarnings warnings = new OtlpWarnings(new Log(lines::add), () -> now);

  @Test
  void aFlappingCollectorGetsTwoLinesInFiveMinutes() {
    for (int second = 0; second < 600; second++) {
      now = TimeUnit.SECONDS.toNanos(second);
      warnings.failed("there", "HTTP status 503");
      warnings.succeeded("there");
    }

    String failed = "holdup: cannot send to there: HTTP status 503. Export resumes by itself";
    String resumed = "holdup: sending to there again";
    assertThat(lines).containsExactly(failed, resumed, failed, resumed);
  }

  @Test
  void aFullQueueGetsOneLine() {
    warnings.queueFull(128);
    warnings.queueFull(128);
    assertThat(lines).singleElement().asString().contains("128 spans is full");
  }

  @Test
  void grpcsPortGetsOneLineBeforeAnythingIsSent() {
    OtlpSettings settings =
        OtlpSettings.read(
            "http://127.0.0.1:4317",
            Map.of(),
            config -> new Sender(config, new CountDownLatch(1), warnings),
            warnings);
    settings.spanExporter().close();
    settings.metricExporter().close();
    warnings.failed("http://127.0.0.1:4317/v1/metrics", "Connection reset");

    assertThat(lines).singleElement().asString().contains("gRPC", "otlp=http://HOST:4318");
  }
}
