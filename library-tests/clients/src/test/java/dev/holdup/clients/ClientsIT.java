package dev.holdup.clients;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.clients.AwsRequests;
import programs.clients.Channels;
import programs.clients.Dispatching;
import programs.clients.Downloads;

/** The asynchronous clients, in their oldest and newest versions, beside their own figures. */
@Execution(CONCURRENT)
class ClientsIT {
  private static final String PROGRAMS = "programs.clients.";
  private static final String DISPATCHER = PROGRAMS + "Dispatching.http";
  private static final String AWS = "aws:127.0.0.1";

  /** The versions on the tests' own class path. */
  private static final String NEWEST = "newest";

  @ParameterizedTest
  @ValueSource(strings = {"okhttp-3.0", "okhttp-3.14", NEWEST})
  void okHttpsSlowCallsAreNoLeakAndNestedOnesADeadlock(String version) throws Exception {
    try (Child jvm = launch(version, Dispatching.class).start()) {
      checkLoad(jvm, DISPATCHER);
      checkFull(jvm, DISPATCHER, "Dispatching.fetch");
      eventually(
          () ->
              assertThat(jvm.active("long_hold"))
                  .singleElement()
                  .satisfies(one -> assertThat(text(one, "site")).contains("Dispatching.fetch("))
                  .satisfies(one -> assertThat(text(one, "message")).contains("Thread \"OkHttp")));
      checkDrained(jvm, DISPATCHER);
      assertThat(jvm.findings()).allMatch(one -> text(one, "type").equals("long_hold"));

      jvm.runTo("stuck");
      checkDeadlock(jvm);
      eventually(
          () ->
              assertThat(jvm.report().get("stalls").toString())
                  .contains("2 requests wait", "this chain"));
    }
  }

  @Test
  void anAttachFindsADispatcherThatIsStuck() throws Exception {
    try (Child jvm = launch(NEWEST, Dispatching.class).arguments("stuck").withoutAgent().start()) {
      jvm.runTo("stuck");
      Cli.attach(jvm, "");
      checkDeadlock(jvm);
      assertThat(jvm.metrics().of("holdup_permits_used", DISPATCHER)).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"oldest", "netty-4.2"})
  void nettysPoolAgreesWithItsCallers(String version) throws Exception {
    checkChannelPool(launch(version, Channels.class), PROGRAMS + "Channels.pool", "Channels.hold");
  }

  @ParameterizedTest
  @ValueSource(strings = {"oldest", NEWEST})
  void soDoesTheAwsSdks(String version) throws Exception {
    checkChannelPool(launch(version, AwsRequests.class), AWS, "AwsRequests.send");
  }

  @Test
  void anUnreadDownloadIsALeakAndASlowOneIsNot() throws Exception {
    try (Child jvm = launch(NEWEST, Downloads.class).options("leak=4s").start()) {
      jvm.runTo("leaked");
      checkLeak(jvm);
      assertThat(jvm.findings())
          .singleElement()
          .satisfies(one -> assertThat(text(one, "site")).contains("Downloads.forget("));
      assertThat(jvm.metrics().of("holdup_permits_used", AWS)).isEqualTo(2);
    }
  }

  private static void checkChannelPool(Launch launch, String pool, String holder) throws Exception {
    try (Child jvm = launch.start()) {
      checkLoad(jvm, pool);
      checkFull(jvm, pool, holder);
      double[] own = figures(jvm.runTo("refused"));
      assertThat(own).doesNotContain(0.0);
      eventually(
          () -> {
            Scrape now = jvm.metrics();
            assertThat(now.of("holdup_failures_total", pool, "reason=timeout")).isEqualTo(own[0]);
            assertThat(now.of("holdup_failures_total", pool, "reason=rejected")).isEqualTo(own[1]);
          });
      checkDrained(jvm, pool);
      assertThat(jvm.findings()).allMatch(one -> text(one, "type").equals("long_hold"));

      jvm.runTo("leaked");
      checkLeak(jvm);
    }
  }

  private static void checkLoad(Child jvm, String pool) throws Exception {
    double limit = figures(jvm.runTo("loaded"))[0];
    eventually(
        () -> {
          Scrape now = jvm.metrics();
          assertThat(now.of("holdup_acquisitions_total", pool, "kind=pool")).isEqualTo(20);
          assertThat(now.of("holdup_permits_limit", pool)).isEqualTo(limit);
          assertThat(now.of("holdup_permits_used", pool)).isZero();
          assertThat(now.of("holdup_wait_duration_seconds_count", pool)).isZero();
        });
    assertThat(jvm.findings()).isEmpty();
  }

  private static void checkFull(Child jvm, String pool, String holder) throws Exception {
    double[] own = figures(jvm.runTo("full"));
    eventually(
        () -> {
          Scrape now = jvm.metrics();
          assertThat(now.of("holdup_permits_used", pool)).isEqualTo(own[0]);
          assertThat(now.of("holdup_waiters", pool)).isEqualTo(own[1]).isPositive();
          assertThat(now.of("holdup_permits_exhausted", pool)).isEqualTo(1);
          assertThat(
                  now.of("holdup_wait_blamed_seconds_total", pool, "holder=" + PROGRAMS + holder))
              .isPositive();
        });
  }

  private static void checkDrained(Child jvm, String pool) throws Exception {
    jvm.runTo("drained");
    eventually(
        () -> {
          assertThat(jvm.metrics().of("holdup_permits_used", pool)).isZero();
          assertThat(jvm.metrics().of("holdup_waiters", pool)).isZero();
        });
  }

  private static void checkLeak(Child jvm) throws Exception {
    eventually(
        () ->
            assertThat(jvm.active("permit_leak"))
                .singleElement()
                .satisfies(
                    one -> {
                      assertThat(one.get("count").getAsInt()).isEqualTo(1);
                      assertThat(text(one, "site")).startsWith(PROGRAMS);
                      assertThat(one.get("stack").toString()).contains(".forget(");
                    }));
    checkHealth(jvm);
  }

  private static void checkDeadlock(Child jvm) throws Exception {
    eventually(
        () ->
            assertThat(jvm.active("deadlock"))
                .singleElement()
                .satisfies(
                    one -> {
                      assertThat(text(one, "lock")).isEqualTo(DISPATCHER);
                      assertThat(text(one, "confidence")).isEqualTo("suspected");
                      assertThat(text(one, "site")).startsWith(PROGRAMS);
                      assertThat(text(one, "message"))
                          .contains("2 threads", "a call that is queued");
                    }));
    checkHealth(jvm);
  }

  private static void checkHealth(Child jvm) throws IOException {
    assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    assertThat(jvm.stderr()).doesNotContain("not watched");
  }

  private static Launch launch(String version, Class<?> program) throws IOException {
    Launch launch =
        Launch.brief(program)
            .flags(
                "-Daws.disableEc2Metadata=true",
                "-Daws.configFile=/dev/null",
                "-Daws.sharedCredentialsFile=/dev/null")
            .options("leak=2s");
    if (!version.equals(NEWEST)) {
      try (Stream<Path> jars = Files.list(Path.of(System.getProperty("test.libs"), version))) {
        jars.forEach(launch::classPath);
      }
    }
    Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(entry -> !entry.equals(Launch.AGENT))
        .forEach(launch::classPath);
    return launch;
  }

  private static double[] figures(String text) {
    return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  private static String text(JsonObject finding, String field) {
    return finding.get(field).getAsString();
  }
}
