package dev.holdup.lifecycle;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.lifecycle.Faulty;
import programs.lifecycle.Mocking;
import programs.lifecycle.OwnLogging;
import programs.lifecycle.ParallelLoading;
import programs.lifecycle.Redeploys;
import programs.lifecycle.WebApplication;

/** The agent among class loaders, modules, other agents and cut-down systems. */
@Tag("full")
@Execution(CONCURRENT)
class SurroundingsIT {
  private static final Path LIBRARIES = Path.of(System.getProperty("test.libs", ""));
  private static final String ACQUISITIONS = "holdup_acquisitions_total";
  private static final String ERRORS = "holdup_agent_errors_total";

  @TempDir Path folder;

  /** Whatever else is in the JVM, the work of {@link Faulty} is seen exactly. */
  private static void assertWatched(Child child) throws Exception {
    child.runTo("done");
    eventually(
        () -> {
          Scrape metrics = child.metrics();
          assertThat(metrics.of(ACQUISITIONS, Faulty.PERMITS_NAME)).isOne();
          assertThat(metrics.of(ACQUISITIONS, Faulty.MONITOR_NAME)).isEqualTo(2);
          assertThat(child.findings())
              .singleElement()
              .satisfies(one -> assertThat(one.get("site").getAsString()).contains("Faulty.work"));
        });
    assertNoErrors(child);
  }

  private static void assertNoErrors(Child child) throws Exception {
    Scrape metrics = child.metrics();
    assertThat(metrics.lines(ERRORS)).isNotEmpty();
    assertThat(metrics.sum(ERRORS)).as(child.stderr()).isZero();
  }

  private static Launch beside(Launch launch, String agent, boolean otherFirst) {
    String flag = "-javaagent:" + LIBRARIES.resolve(agent);
    return otherFirst ? launch.flags(flag) : launch.flagsAfterAgent(flag);
  }

  /** {@code -Dstarts=200} makes it a thorough one. */
  @Test
  void classesLoadInParallelAtStartUp() throws Exception {
    for (int i = Integer.getInteger("starts", 3); i > 0; i--) {
      try (Child child = Launch.of(ParallelLoading.class).start()) {
        child.runTo("loaded");
        assertNoErrors(child);
        assertThat(child.finish()).isZero();
        assertThat(child.stderr().lines()).hasSize(1);
      }
    }
  }

  @Test
  void loadersThatDelegateOnlyJavaAreWatchedAndFreedOnRedeploy() throws Exception {
    try (Child child = Launch.of(Redeploys.class).options("export=all").start()) {
      assertThat(child.runTo("left")).isEqualTo("0");
      String name = WebApplication.class.getName();
      Scrape metrics = child.metrics();
      assertThat(metrics.of(ACQUISITIONS, name + ".LOCK")).isEqualTo(2 * Redeploys.TIMES);
      assertThat(metrics.of(ACQUISITIONS, name)).isEqualTo(2 * Redeploys.TIMES);
      assertNoErrors(child);
    }
  }

  @Test
  void aNamedModuleIsWatchedAndItsLibrariesAreNotTheAgents() throws Exception {
    Path classes = folder.resolve("shop");
    JdkTool.run(
        "javac",
        "-d",
        classes,
        Files.writeString(folder.resolve("module-info.java"), "module shop {}"),
        Files.writeString(
            folder.resolve("JsonWriter.java"),
            "package com.google.gson.stream; public class JsonWriter {}"),
        Files.writeString(
            folder.resolve("Till.java"),
            """
            package shop;
            public class Till {
              public static synchronized void main(String[] arguments) throws Exception {
                new java.util.concurrent.Semaphore(1).release();
                System.out.println("@done " + Object.class.getModule().isOpen(
                    "java.lang", ClassLoader.getSystemClassLoader().getUnnamedModule()));
                System.in.read();
              }
            }
            """));
    Launch launch = Launch.command("-p", classes.toString(), "-m", "shop/shop.Till");
    try (Child child = launch.options("export=all").start()) {
      assertThat(child.runTo("done")).as("java.lang is open to the application").isEqualTo("false");
      eventually(() -> assertThat(child.active("unmatched_release")).hasSize(1));
      assertThat(child.metrics().of(ACQUISITIONS, "shop.Till.class")).isOne();
      assertNoErrors(child);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besideJacoco(boolean otherFirst) throws Exception {
    Path coverage = folder.resolve("jacoco.exec");
    String agent = "org.jacoco.agent.jar=destfile=" + coverage;
    try (Child child = beside(Launch.brief(Faulty.class), agent, otherFirst).start()) {
      assertWatched(child);
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
    assertThat(Files.readString(coverage, ISO_8859_1))
        .contains("programs/lifecycle/Faulty")
        .doesNotContain("dev/holdup/lifecycle/watch");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besideMockitosInlineMockMaker(boolean otherFirst) throws Exception {
    Launch launch =
        Launch.brief(Mocking.class)
            .classPath(
                LIBRARIES.resolve("byte-buddy.jar"),
                LIBRARIES.resolve("byte-buddy-agent.jar"),
                LIBRARIES.resolve("objenesis.jar"));
    try (Child child = beside(launch, "mockito-core.jar", otherFirst).start()) {
      assertWatched(child);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void besideTheOpenTelemetryAgent(boolean otherFirst) throws Exception {
    Launch launch =
        Launch.brief(Faulty.class)
            .environment("OTEL_TRACES_EXPORTER", "none")
            .environment("OTEL_METRICS_EXPORTER", "none")
            .environment("OTEL_LOGS_EXPORTER", "none");
    try (Child child = beside(launch, "opentelemetry-javaagent.jar", otherFirst).start()) {
      assertWatched(child);
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
      assertThat(child.stderr()).doesNotContain("Exception");
    }
  }

  @Test
  void theApplicationStillChoosesItsLogManager() throws Exception {
    Path settings = Files.createFile(folder.resolve("logging.properties"));
    try (ServerSocket collector = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Child child =
            Launch.brief(OwnLogging.class)
                .flags("-Djava.util.logging.config.file=" + settings)
                .options("otlp=http://127.0.0.1:" + collector.getLocalPort())
                .environment("OTEL_METRIC_EXPORT_INTERVAL", "200")
                .start()) {
      assertWatched(child);
      collector.setSoTimeout(60_000);
      collector.accept().close();
      assertThat(child.runTo("manager")).isEqualTo(OwnLogging.Manager.class.getName());
    }
  }

  @Test
  void inAnImageOfJavaBaseAndJavaInstrumentAlone() throws Exception {
    assumeTrue(
        Runtime.version().feature() >= 24
            || Files.exists(Path.of(System.getProperty("java.home"), "jmods")),
        "this JDK cannot link an image");
    Path image = folder.resolve("image");
    JdkTool.run("jlink", "--add-modules", "java.base,java.instrument", "--output", image);
    try (Child child = Launch.brief(Faulty.class).javaHome(image).start()) {
      assertWatched(child);
      assertThat(Cli.run(Cli.launch("report", child.pid()).javaHome(image)).succeeded())
          .contains("unmatched_release");
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
  }

  @Test
  void onAReadOnlyFileSystem() throws Exception {
    Path home =
        Wrapped.withMounts(
            folder,
            "mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp"
                + " && mount -o remount,bind,ro /");
    try (Child child = Launch.brief(Faulty.class).options("log=off").javaHome(home).start()) {
      assertWatched(child);
      assertThat(child.stderr().lines()).singleElement().asString().contains("http://", "/tmp/");
      assertThat(Cli.run("top", child.pid()).err()).contains("no writable /tmp", "/api/report");
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
  }
}
