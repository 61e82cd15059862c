package dev.holdup.export.otlp;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.lifecycle.OwnDefaults;
import programs.lifecycle.OwnNetwork;

/** What {@code main} sets takes effect, although the port and the export are there before it. */
@Tag("full")
@Execution(CONCURRENT)
class LateSettingsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void mainChoosesTheNetworkAndTheAgentThenUsesIt(int version) throws Exception {
    Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 otel_collector\n");
    Path config = Files.writeString(folder.resolve("holdup.properties"), "report=report.json\n");
    try (Collector collector = new Collector();
        Child child =
            Launch.brief(OwnNetwork.class, hosts.toString())
                .javaHome(Jdks.home(version))
                .options("config=" + config + ",otlp=http://otel_collector:" + collector.port())
                .environment("OTEL_METRIC_EXPORT_INTERVAL", "50")
                .environment("OTEL_EXPORTER_OTLP_COMPRESSION", "")
                .start()) {
      assertThat(child.runTo("resolved")).isEqualTo("127.0.0.1");
      eventually(() -> assertThat(child.metrics().sum("holdup_agent_build_info")).isEqualTo(1));
      eventually(() -> assertThat(collector.metrics).isNotEmpty());
      assertThat(collector.requests.get(0).headers().getFirst("Host"))
          .isEqualTo("otel_collector:" + collector.port());
      assertThat(child.stderr().lines())
          .singleElement()
          .asString()
          .contains(child.port() + "/ once main has made its network settings");
    }
  }

  @Test
  void otherDefaultsStayOpenOrAreNamed() throws Exception {
    try (Collector collector = new Collector();
        Child plain = Launch.brief(OwnDefaults.class).withoutAgent().start();
        Child watched =
            Launch.brief(OwnDefaults.class)
                .options("otlp=" + collector.url())
                .environment("OTEL_METRIC_EXPORT_INTERVAL", "50")
                .start()) {
      plain.runTo("started");
      watched.runTo("started");
      assertThat(watched.metrics().sum("holdup_agent_build_info")).isEqualTo(1);
      assertThat(watched.findings()).isEmpty();
      eventually(() -> assertThat(collector.metrics).isNotEmpty());
      assertThat(watched.runTo("settings"))
          .isEqualTo(plain.runTo("settings"))
          .contains("Chatham", "37", "[TLSv1.2]");
      eventually(
          () -> {
            assertThat(watched.findings()).isEmpty();
            assertThat(watched.stderr()).contains("-Djava.util.Arrays.useLegacyMergeSort=VALUE");
          });
    }
  }
}
