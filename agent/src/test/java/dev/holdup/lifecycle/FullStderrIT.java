package dev.holdup.lifecycle;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import programs.lifecycle.Faulty;

/** The child's stderr is a pipe that is full before it starts. */
@EnabledOnOs(OS.LINUX)
@Tag("full")
@Execution(CONCURRENT)
class FullStderrIT {
  private static final int PIPE_BYTES = 65_536;

  private final StringBuilder received = new StringBuilder();
  @TempDir Path folder;
  private Path fifo;
  private RandomAccessFile pipe;

  @BeforeEach
  void fill() throws Exception {
    fifo = folder.resolve("stderr");
    assumeTrue(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor() == 0);
    pipe = new RandomAccessFile(fifo.toFile(), "rw");
    pipe.write(new byte[PIPE_BYTES]);
  }

  @AfterEach
  void close() throws IOException {
    pipe.close();
  }

  private Child start(Launch launch, int release) throws Exception {
    return launch.javaHome(Wrapped.withStderr(folder, Jdks.home(release), fifo)).start();
  }

  private Child start(Launch launch) throws Exception {
    return start(launch, Runtime.version().feature());
  }

  /** Empties the pipe, and returns all that the child has written to it. */
  private String read() throws IOException {
    try (FileInputStream in = new FileInputStream(fifo.toFile())) {
      byte[] bytes = new byte[in.available()];
      int length = in.read(bytes);
      return received.append(new String(bytes, 0, length, UTF_8).replace("\0", "")).toString();
    }
  }

  @Test
  void mainTheWatchdogDetachAttachAndTheExitAllGoOn() throws Exception {
    Launch launch = Launch.brief(Faulty.class).flags("-XX:+EnableDynamicAgentLoading");
    try (Child child = start(launch.options("leak=soon"))) {
      child.runTo("done");
      eventually(() -> assertThat(child.active("unmatched_release")).hasSize(1));
      Cli.run("detach", child.pid()).succeeded();
      assertThat(Cli.attach(child, "")).contains("Attached");
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
    }
    assertThat(read()).isEmpty();
  }

  @Test
  void whatWaitedIsWrittenOnceThePipeIsRead() throws Exception {
    try (Child child = start(Launch.brief(Faulty.class))) {
      child.runTo("done");
      eventually(() -> assertThat(child.active("unmatched_release")).hasSize(1));
      eventually(() -> assertThat(read()).containsSubsequence("is watching", "unmatched_release"));
    }
  }

  @Test
  void anOldJvmRunsTheApplication() throws Exception {
    try (Child child = start(OldProgram.launch(folder), 11)) {
      child.runTo("ready");
      assertThat(child.finish()).isZero();
    }
  }

  /** The JVM's attach thread would hang for good, and jstack and jcmd with it. */
  @Test
  void attachRefusesWhileJavasOwnWarningWouldHang() throws Exception {
    try (Child child = start(Launch.brief(Faulty.class).withoutAgent(), 25)) {
      child.runTo("done");
      Cli refused = Cli.run("attach", child.pid(), "port=off");
      assertThat(refused.status()).isOne();
      assertThat(refused.err()).contains("has a full pipe for stderr");
      assertThat(Path.of("/tmp/.java_pid" + child.pid())).doesNotExist();
      assertThat(pipe.read(new byte[PIPE_BYTES])).as("what is still unread").isEqualTo(PIPE_BYTES);
      assertThat(Cli.attach(child, "")).contains("Attached");
    }
  }
}
