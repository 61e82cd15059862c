package dev.holdup.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.lifecycle.Service;

/** Each refusal names its cause and its fix, and leaves the target as it was. */
@EnabledOnOs(OS.LINUX)
@Tag("full")
@Execution(CONCURRENT)
class RefusalIT {
  @TempDir Path folder;

  private static Child ready(Launch launch) throws Exception {
    Child child = launch.withoutAgent().start();
    child.runTo("ready");
    return child;
  }

  private static Launch attach(long pid) {
    return Cli.launch("attach", pid, "port=off");
  }

  private static void assertRefused(Launch command, int status, String... words) throws Exception {
    Cli run = Cli.run(command);
    assertThat(run.err()).startsWith("holdup: ").contains(words).doesNotContain("\tat ");
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out()).isEmpty();
  }

  /** A signal would have ended it, made it print its threads, or made it open its socket. */
  private static void assertUntouched(Child child) throws Exception {
    assertThat(ProcessHandle.of(child.pid())).isPresent();
    assertThat(child.stdout().lines()).containsExactly("@ready ");
    assertThat(child.stderr().lines()).allMatch(line -> line.startsWith("Picked up"));
    assertThat(Path.of("/tmp/.java_pid" + child.pid())).doesNotExist();
  }

  @Test
  void noSuchProcess() throws Exception {
    assertRefused(attach(Integer.MAX_VALUE), 3, "there is no process", "list");
    assertRefused(Cli.launch("top", "no-jvm-has-this-name"), 3, "no JVM has", "list");
  }

  @Test
  void notAJvm() throws Exception {
    Process cat = new ProcessBuilder("cat").start();
    try {
      assertRefused(attach(cat.pid()), 3, "is not a JVM");
      assertThat(cat.isAlive()).isTrue();
    } finally {
      cat.destroy();
    }
  }

  @Test
  void anotherUsers() throws Exception {
    Path nobody = Wrapped.asNobody(folder);
    Path jar = Wrapped.openCopy(folder);
    try (Child child = ready(Launch.brief(Service.class))) {
      Launch command = Cli.launchFrom(jar, "attach", child.pid(), "port=off").javaHome(nobody);
      assertRefused(command, 1, "belongs to another user", "sudo -u");
      assertUntouched(child);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-XX:+DisableAttachMechanism, has attach disabled",
    "-XX:-EnableDynamicAgentLoading, has dynamic agents disabled"
  })
  void disabled(String flag, String cause) throws Exception {
    Launch flagged = Launch.brief(Service.class).flags("-XX:-UsePerfData", flag);
    Launch inherited = Launch.brief(Service.class).environment("JAVA_TOOL_OPTIONS", flag);
    for (Launch launch : new Launch[] {flagged, inherited}) {
      try (Child child = ready(launch)) {
        assertRefused(attach(child.pid()), 1, cause, "-javaagent:");
        assertUntouched(child);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "+DisableAttachMechanism, has attach disabled",
    "-EnableDynamicAgentLoading, has dynamic agents disabled"
  })
  void disabledInAFileOfFlags(String flag, String cause) throws Exception {
    Path flags = Files.writeString(folder.resolve("flags"), flag);
    try (Child child = ready(Launch.brief(Service.class).flags("-XX:Flags=" + flags))) {
      assertRefused(attach(child.pid()), 1, cause, "-javaagent:");
      assertThat(child.stdout().lines()).containsExactly("@ready ");
    }
  }

  @Test
  void aJvmThatTheSignalWouldKill() throws Exception {
    try (Child child = ready(Launch.brief(Service.class).flags("-Xrs"))) {
      Files.delete(Path.of("/tmp/.java_pid" + child.pid()));
      assertRefused(attach(child.pid()), 1, "does not handle SIGQUIT");
      assertUntouched(child);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void tooOld(int release) throws Exception {
    try (Child child = ready(OldProgram.launch(folder).javaHome(Jdks.home(release)))) {
      assertRefused(attach(child.pid()), 1, "runs Java " + release, "needs Java 17");
      assertUntouched(child);
    }
  }

  @Test
  void aJavaWithoutTheAttachModule() throws Exception {
    try (Child child = ready(Launch.brief(Service.class))) {
      Launch command = attach(child.pid()).flags("--limit-modules", "java.se");
      assertRefused(command, 1, "no jdk.attach module", "full JDK");
      assertUntouched(child);
    }
  }

  @Test
  void aJarThatIsNotInTheTargetsContainer() throws Exception {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path jar = Files.copy(Launch.AGENT, outside.resolve("holdup.jar"));
    Path home = Wrapped.withMounts(folder, "mount -t tmpfs none " + outside);
    try (Child child = ready(Launch.brief(Service.class).javaHome(home))) {
      assertRefused(
          Cli.launchFrom(jar, "attach", child.pid(), "port=off"),
          1,
          "cannot read " + jar,
          "/proc/" + child.pid() + "/root/tmp/");
      assertUntouched(child);
    }
  }

  @Test
  void aJarThatTheTargetsUserMayNotReadUntilItIsOpened() throws Exception {
    Path nobody = Wrapped.asNobody(folder);
    Path jar = Wrapped.openCopy(folder);
    try (Child child =
        ready(Launch.command(Service.class.getName()).classPath(folder).javaHome(nobody))) {
      Launch command = Cli.launchFrom(jar, "attach", child.pid(), "port=off");
      Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-------"));
      assertRefused(command, 1, "cannot read " + jar);
      assertUntouched(child);
      Files.setPosixFilePermissions(jar, PosixFilePermissions.fromString("rw-r--r--"));
      assertThat(Cli.run(command).succeeded()).contains("Attached");
    }
  }

  @Test
  void aBadOption() throws Exception {
    try (Child child = ready(Launch.brief(Service.class))) {
      assertRefused(attach(child.pid()).arguments("leak=soon"), 2, "leak=soon", "expected");
      assertRefused(attach(child.pid()).arguments("config=absent.properties"), 2, "no file");
      assertUntouched(child);
    }
  }

  @Test
  void aTakenPort() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Child child = ready(Launch.brief(Service.class).flags("-verbose:class"))) {
      Launch command = Cli.launch("attach", child.pid(), "port=" + taken.getLocalPort());
      assertRefused(command, 1, "cannot listen", "port=0");
      assertThat(child.stdout()).doesNotContain("java.lang.Holdup");
      child.runTo("noted");
      assertThat(child.runTo("census")).as("the agent's loaders and threads").startsWith("0 0 ");
      assertThat(Cli.attach(child, "")).contains("Attached");
    }
  }
}
