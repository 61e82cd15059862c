package dev.holdup.lifecycle;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.sun.tools.attach.VirtualMachine;
import dev.holdup.lifecycle.control.Address;
import dev.holdup.lifecycle.control.Wire;
import dev.holdup.testkit.AgentJar;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.lifecycle.Faulty;
import programs.lifecycle.Service;
import programs.lifecycle.SlowExit;

@Execution(CONCURRENT)
class AttachIT {
  private static final String PERMITS = Service.class.getName() + ".PERMITS";

  @TempDir Path folder;

  private record Census(int agentLoaders, int agentThreads, int threads, int files, int classes) {
    static Census of(Child child) throws Exception {
      int[] counts =
          Arrays.stream(child.runTo("census").split(" ", -1)).mapToInt(Integer::parseInt).toArray();
      return new Census(counts[0], counts[1], counts[2], counts[3], counts[4]);
    }
  }

  private static Launch service() {
    return Launch.of(Service.class).withoutAgent();
  }

  private static void assertWatched(Child child) throws Exception {
    eventually(
        () -> assertThat(child.metrics().of("holdup_acquisitions_total", PERMITS)).isPositive());
  }

  @Test
  void attachesOnceAndDetaches() throws Exception {
    try (Child child = service().start()) {
      child.runTo("ready");
      Cli first = Cli.run("attach", child.pid(), "port=" + child.port(), "leak=10m");
      assertThat(first.succeeded()).contains("http://127.0.0.1:" + child.port() + "/", "waiting");
      assertThat(first.err()).containsPattern("Rewriting classes: (\\d+)/\\1");
      assertWatched(child);
      String started = child.report().get("started").getAsString();

      assertThat(Cli.run("attach", child.pid(), "port=0").succeeded())
          .contains("Already attached", "nothing was changed", ":" + child.port() + "/");
      assertThat(child.report().get("started").getAsString()).isEqualTo(started);

      Cli.run("detach", child.pid()).succeeded();
      assertThatThrownBy(child::metrics).isInstanceOf(ConnectException.class);
      assertThat(Cli.run("detach", child.pid()).status()).isEqualTo(4);
      assertThat(child.stdout().lines()).containsExactly("@ready ");
    }
  }

  /** The hooks of the first stay in the JVM for good, and its frames go on calling them. */
  @Test
  @Tag("full")
  void aReleaseWithOtherHooksAttachesAfterThisOneHasDetached() throws Exception {
    Path later = AgentJar.withOtherHooks(folder.resolve("later.jar"));
    try (Child child = service().flags("-verbose:class").start()) {
      child.runTo("ready");
      Cli.attach(child, "");
      Cli.run("detach", child.pid()).succeeded();

      Cli.run(Cli.launchFrom(later, "attach", child.pid(), "port=" + child.port())).succeeded();
      assertWatched(child);
      assertThat(child.stdout().lines())
          .filteredOn(line -> line.matches(".*] java.lang.Holdup\\w+_Hooks .*"))
          .hasSize(2);
    }
  }

  /**
   * The first cycle loads JDK classes for good. After it the JVM's count still rises by two for
   * each rewritten class, and by their lambdas; an agent that stayed would add over a thousand.
   */
  @Test
  @Tag("full")
  void cyclesLeaveNoLoaderThreadFileOrClassBehind() throws Exception {
    try (ServerSocket collector = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Child child = service().start()) {
      child.runTo("ready");
      String options =
          "report=%s,otlp=http://127.0.0.1:%d"
              .formatted(folder.resolve("report.json"), collector.getLocalPort());
      Census earlier = cycle(child, options);
      for (int i = Integer.getInteger("cycles", 2); i > 0; i--) {
        Census later = cycle(child, options);
        assertThat(later.threads()).isLessThanOrEqualTo(earlier.threads());
        assertThat(later.files()).isLessThanOrEqualTo(earlier.files());
        assertThat(later.classes()).isLessThan(earlier.classes() + 100);
        earlier = later;
      }
    }
  }

  private static Census cycle(Child child, String options) throws Exception {
    Cli.attach(child, options);
    return detach(child);
  }

  private static Census detach(Child child) throws Exception {
    assertWatched(child);
    child.runTo("noted");
    Cli.run("detach", child.pid()).succeeded();
    Census census = Census.of(child);
    assertThat(census.agentThreads()).as("the agent's threads").isZero();
    assertThat(census.agentLoaders()).as("the agent's class loaders").isZero();
    return census;
  }

  @Test
  @Tag("full")
  void anAgentGivenAtStartUpDetachesAndComesBackFromAnotherJar() throws Exception {
    Path copy = Files.copy(Launch.AGENT, folder.resolve("later.jar"));
    try (Child child = Launch.of(Service.class).start()) {
      child.runTo("ready");
      detach(child);
      Cli.run(Cli.launchFrom(copy, "attach", child.pid(), "port=" + child.port())).succeeded();
      // The workers' loops still run the first agent's code, and must name the field all the same.
      eventually(
          () ->
              assertThat(
                      child
                          .metrics()
                          .of("holdup_acquisitions_total", Service.class.getName() + ".PERMITS"))
                  .isPositive());
    }
  }

  @ParameterizedTest
  @CsvSource({"17, 25", "25, 17"})
  @Tag("full")
  void worksAcrossReleases(int command, int target) throws Exception {
    Path home = Jdks.home(command);
    try (Child child = service().javaHome(Jdks.home(target)).start()) {
      child.runTo("ready");
      Cli.run(Cli.launch("attach", child.pid(), "port=" + child.port()).javaHome(home)).succeeded();
      assertWatched(child);
      assertThat(Cli.run(Cli.launch("report", child.pid()).javaHome(home)).succeeded())
          .contains(PERMITS);
      detach(child);
    }
  }

  @Test
  @Tag("full")
  void attachesToAJvmThatIsStuckInAShutdownHook() throws Exception {
    try (Child child = Launch.of(SlowExit.class).withoutAgent().start()) {
      child.runTo("exiting");
      Cli.attach(child, "");
      child.runTo("done");
      eventually(() -> assertThat(child.active("unmatched_release")).hasSize(1));
      assertThat(child.finish()).isZero();
    }
  }

  @Test
  @Tag("full")
  void attachRestoresASocketThatWasCleanedAway() throws Exception {
    try (Child child = Launch.of(Faulty.class).start()) {
      child.runTo("done");
      Cli.run("report", child.pid()).succeeded();
      Address own = Address.own();
      Address address = new Address(own.temporary(), own.namespace(), child.pid());
      Files.delete(address.socket());
      Files.delete(address.page());
      Files.delete(address.folder());
      assertThat(Cli.attach(child, "")).contains("Already attached");
      assertThat(Cli.run("report", child.pid()).succeeded()).contains(Faulty.PERMITS_NAME);
    }
  }

  @Test
  @Tag("full")
  void reachesIntoAContainer() throws Exception {
    try (Child child = service().javaHome(Wrapped.inContainer(folder)).start()) {
      child.runTo("ready");
      long pid = ProcessHandle.of(child.pid()).orElseThrow().children().findAny().get().pid();
      Cli.run("attach", pid, "port=" + child.port()).succeeded();
      assertWatched(child);
      Cli.run("detach", pid).succeeded();
    }
  }

  /** As under systemd's PrivateTmp, where the working folder is read-only too. */
  @Test
  @Tag("full")
  void reachesAJvmWithItsOwnTmpAndTheSamePids() throws Exception {
    Path own = folder.resolve("own");
    Path jar = Wrapped.openCopy(folder);
    Path inside = own.resolve(Path.of("/tmp").relativize(folder));
    assumeTrue(folder.startsWith("/tmp"), "the tests' folders are not in /tmp");
    Wrapped.openCopy(Files.createDirectories(inside));
    Path home = Wrapped.withMounts(folder, "cd /proc && mount --bind " + own + " /tmp");
    Launch launch = Launch.command(Service.class.getName()).classPath(folder).withoutAgent();
    try (Child child = launch.javaHome(home).start()) {
      child.runTo("ready");
      Launch attach = Cli.launchFrom(jar, "attach", child.pid(), "port=" + child.port());
      Cli.run(attach.javaHome(Jdks.home(17))).succeeded();
      assertWatched(child);
      assertThat(Cli.run("list").succeeded()).containsPattern(child.pid() + " +\\S+ +yes");
      assertThat(Cli.run("top", child.pid()).succeeded()).contains(PERMITS);
      Cli.run("detach", child.pid()).succeeded();
      assertThat(child.stdout().lines()).as("no thread dump").containsExactly("@ready ");
      assertThat(Path.of("/tmp/.java_pid" + child.pid())).doesNotExist();
      assertThat(own.resolve(".attach_pid" + child.pid())).doesNotExist();
    }
  }

  /** Two commands have both found no agent, and the slower one loads it when the other is in. */
  @Test
  @Tag("full")
  void ofTwoAttachesAtOnceOneAttachesAndTheOtherHearsThat() throws Exception {
    try (Child child = service().start()) {
      child.runTo("ready");
      Address own = Address.own();
      Address address = new Address(own.temporary(), own.namespace(), child.pid());
      try (Wire first = summon(child, address);
          Wire second = summon(child, address)) {
        first.send(Wire.ATTACH, "port=off");
        second.send(Wire.ATTACH, "port=off");
        assertThat(List.of(answer(first), answer(second)))
            .containsExactlyInAnyOrder(Wire.DONE, Wire.UNCHANGED);
      }
    }
  }

  private static Wire summon(Child child, Address address) throws Exception {
    VirtualMachine machine = VirtualMachine.attach(Long.toString(child.pid()));
    try {
      machine.loadAgent(Launch.AGENT.toString(), Wire.SUMMONS + Launch.AGENT);
    } finally {
      machine.detach();
    }
    return Objects.requireNonNull(Wire.connect(address));
  }

  private static String answer(Wire wire) throws IOException {
    String word = wire.receive().word();
    return word.equals(Wire.PROGRESS) ? answer(wire) : word;
  }
}
