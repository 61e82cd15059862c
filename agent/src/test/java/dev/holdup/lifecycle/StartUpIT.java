package dev.holdup.lifecycle;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.lifecycle.control.Address;
import dev.holdup.testkit.AgentJar;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.lifecycle.Brief;
import programs.lifecycle.Faulty;
import programs.lifecycle.OpenJ9Disguise;
import programs.lifecycle.SlowExit;

@Execution(CONCURRENT)
class StartUpIT {
  @TempDir Path folder;

  private static Launch faulty() {
    return Launch.brief(Faulty.class).options("log=off");
  }

  @Test
  void startsUnderAnyNameWithOneLineAndKeepsTheExitCode() throws Exception {
    Path copy = Files.copy(Launch.AGENT, folder.resolve("some other name +1.zip"));
    Launch launch = faulty().withoutAgent().flags("-javaagent:" + copy + "=port=0,log=off");
    try (Child child = launch.start()) {
      child.runTo("done");
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
      assertThat(child.stdout()).isEqualToIgnoringNewLines("@done ");
      assertThat(child.stderr().lines())
          .singleElement()
          .asString()
          .matches("holdup: .* http://127\\.0\\.0\\.1:[1-9]\\d+/.*");
    }
  }

  private static List<String> loaded(Child child, String prefixes) throws Exception {
    return child.stdout().lines().filter(line -> line.matches(".*] (" + prefixes + ").*")).toList();
  }

  @Test
  @Tag("full")
  void loadsNoExporterThatIsNotUsedAndNoSecurityProvider() throws Exception {
    try (Child child = faulty().flags("-verbose:class").start()) {
      child.runTo("done");
      assertThat(loaded(child, AgentJar.hooksPrefix() + "Hooks")).hasSize(1);
      assertThat(loaded(child, "dev.holdup.export.otlp|dev.holdup.shaded|io.prometheus|picocli"))
          .isEmpty();
      assertThat(loaded(child, "sun.security.jca.Providers")).isEmpty();
    }
  }

  @Test
  void disabledItReadsItsOptionsAndNoMore() throws Exception {
    try (Child child = faulty().options("enabled=false").flags("-verbose:class").start()) {
      child.runTo("done");
      assertThat(loaded(child, "dev.holdup.base.config.Options ")).hasSize(1);
      assertThat(loaded(child, "java.lang.Holdup|dev.holdup.thread|org.objectweb")).isEmpty();
      assertThat(child.stderr()).isEmpty();
    }
  }

  @Test
  void aTakenPortGetsOneLineAndTheAgentStillRecords() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Child child = faulty().options("log=off,port=" + taken.getLocalPort()).start()) {
      child.runTo("done");
      assertThat(child.stderr().lines())
          .singleElement()
          .asString()
          .contains("cannot listen", "port=" + taken.getLocalPort(), "port=0");
      assertThat(Cli.run("report", child.pid()).succeeded()).contains(Faulty.PERMITS_NAME);
    }
  }

  @Test
  void aBadOptionGetsOneLineAndItsDefault() throws Exception {
    try (Child child = faulty().options("log=off,leak=soon").start()) {
      child.runTo("done");
      assertThat(child.stderr().lines()).hasSize(2).first().asString().contains("leak=soon");
      eventually(() -> assertThat(child.active("unmatched_release")).hasSize(1));
    }
  }

  @Test
  @Tag("full")
  void givenTwiceItRunsOnce() throws Exception {
    Path copy = Files.copy(Launch.AGENT, folder.resolve("second.jar"));
    try (Child child = faulty().flagsAfterAgent("-javaagent:" + copy + "=port=0").start()) {
      child.runTo("done");
      assertThat(child.stderr().lines()).hasSize(2).last().asString().contains("already running");
      assertThat(child.metrics().of("holdup_acquisitions_total", Faulty.PERMITS_NAME)).isOne();
    }
  }

  @Test
  @Tag("full")
  void aFailureHalfWayUndoesTheStartAndTheApplicationRuns() throws Exception {
    Path broken = Files.copy(Launch.AGENT, folder.resolve("broken.jar"));
    try (var jar = FileSystems.newFileSystem(broken)) {
      Files.delete(jar.getPath("holdup/dev/holdup/lifecycle/watch/Watch.class.hidden"));
    }
    int port = Launch.freePort();
    try (Child child =
        faulty().withoutAgent().flags("-javaagent:" + broken + "=port=" + port).start()) {
      child.runTo("done");
      assertThat(child.stderr().lines())
          .singleElement()
          .asString()
          .contains("could not start", "Watch", "the application runs unwatched");
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  @Tag("full")
  void anOldJvmGetsOneLine(int release) throws Exception {
    Launch old = OldProgram.launch(folder).javaHome(Jdks.home(release));
    try (Child child = old.start()) {
      child.runTo("ready");
      assertThat(child.finish()).isZero();
      assertThat(child.stderr().lines()).singleElement().asString().contains("needs Java 17");
    }
    Cli command = Cli.run(Cli.launch("list").javaHome(Jdks.home(release)));
    assertThat(command.status()).isOne();
    assertThat(command.err().lines()).singleElement().asString().contains("needs Java 17");
  }

  @Test
  @Tag("full")
  void openJ9GetsOneLine() throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", OpenJ9Disguise.class.getName());
    Path disguise = folder.resolve("disguise.jar");
    new JarOutputStream(Files.newOutputStream(disguise), manifest).close();
    Cli run = Cli.run(Launch.brief(Brief.class).flags("-javaagent:" + disguise));
    run.succeeded();
    assertThat(run.err().lines())
        .containsExactly(
            "holdup: needs a HotSpot JVM, such as Temurin, and this is OpenJ9; the application runs unwatched",
            "main runs");
  }

  @Test
  @Tag("full")
  void itStaysOutOfATrainingRunWhichItWouldCrash() throws Exception {
    Launch training =
        Launch.command("-m", "jdk.compiler/com.sun.tools.javac.Main", "-version")
            .javaHome(Jdks.home(25))
            .flags("-XX:AOTMode=record", "-XX:AOTConfiguration=" + folder.resolve("aot"))
            .flags("-XX:ErrorFile=" + folder.resolve("crash"));
    Cli run = Cli.run(training);
    run.succeeded();
    assertThat(run.err()).contains("records an AOT cache", "--add-modules java.instrument");
  }

  @Test
  @Tag("full")
  void aShortProgramGetsTheStartLineFirstAndItsFindingsAndMiscasedOptionsTold() throws Exception {
    String name = Brief.class.getName() + ".main()";
    String options = "lock." + name.toLowerCase(Locale.ROOT) + ".mute=unmatched_release";
    assertThat(Cli.run(Launch.brief(Brief.class).options(options)).err())
        .startsWith("holdup: version")
        .containsSubsequence("main runs", "holdup: unmatched_release (confirmed) on " + name)
        .containsOnlyOnce("do not apply to " + name);
  }

  @Test
  @Tag("full")
  void inAContainerItSaysThatLoopbackCannotBeScraped() throws Exception {
    try (Child child = faulty().environment("KUBERNETES_SERVICE_HOST", "api.invalid").start()) {
      child.runTo("done");
      assertThat(child.stderr().lines()).singleElement().asString().contains("host=0.0.0.0");
    }
  }

  @Test
  @Tag("full")
  void inheritedFromTheEnvironmentItStaysOutOfToolsButNotOfApplications() throws Exception {
    String inherited = "-javaagent:" + Launch.AGENT + "=port=off";
    Path source =
        Files.writeString(
            folder.resolve("Hello.java"), "class Hello { public static void main(String[] a) {} }");
    Launch javac = Launch.command("-m", "jdk.compiler/com.sun.tools.javac.Main", "-version");
    Launch version = Launch.command("--version");
    for (Launch tool :
        new Launch[] {javac.withoutAgent(), version.withoutAgent(), Cli.launch("--version")}) {
      Cli run = Cli.run(tool.environment("JAVA_TOOL_OPTIONS", inherited));
      assertThat(run.succeeded()).isNotEmpty();
      assertThat(run.err()).doesNotContain("holdup: ");
    }
    Launch application = Launch.command(source.toString()).withoutAgent();
    assertThat(Cli.run(application.environment("JAVA_TOOL_OPTIONS", inherited)).err())
        .contains("is watching");
  }

  @Test
  @Tag("full")
  void itServesAndRecordsUntilTheApplicationsShutdownHooksHaveEnded() throws Exception {
    Path report = folder.resolve("report.json");
    try (Child child = Launch.brief(SlowExit.class).options("report=" + report).start()) {
      child.runTo("exiting");
      child.runTo("done");
      assertThat(child.metrics().of("holdup_acquisitions_total", Faulty.PERMITS_NAME)).isOne();
      assertThat(child.finish()).isZero();
    }
    assertThat(report).content().contains("unmatched_release");
  }

  @Test
  @Tag("full")
  void aCollectorThatHangsDoesNotHoldUpTheExit() throws Exception {
    Path report = folder.resolve("report.json");
    try (ServerSocket deaf = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        Child child =
            faulty()
                .options("report=" + report + ",otlp=http://127.0.0.1:" + deaf.getLocalPort())
                .environment("OTEL_EXPORTER_OTLP_TIMEOUT", "600000")
                .start()) {
      child.runTo("done");
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
    assertThat(report).content().contains(Faulty.PERMITS_NAME);
  }

  @Test
  @Tag("full")
  void itsSocketIsGoneAfterTheExit() throws Exception {
    try (Child child = faulty().start()) {
      child.runTo("done");
      Address own = Address.own();
      Path socketFolder = new Address(own.temporary(), own.namespace(), child.pid()).folder();
      assertThat(socketFolder).isNotEmptyDirectory();
      child.finish();
      assertThat(socketFolder).doesNotExist();
    }
  }
}
