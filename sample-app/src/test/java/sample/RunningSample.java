package sample;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import sample.load.Caller;
import sample.tour.Remote;

/** The packaged sample in a child JVM, with the tools that an operator would point at it. */
public record RunningSample(Child jvm, Remote remote, Path javaHome) implements AutoCloseable {
  public static final Path JAR = Path.of(System.getProperty("sample.jar", ""));
  public static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

  /** Starts it, under the agent unless {@code setup} says otherwise, and waits until it serves. */
  public static RunningSample start(Path javaHome, UnaryOperator<Launch> setup) throws Exception {
    int port = Launch.freePort();
    Launch launch = Launch.command("-jar", JAR.toString(), "--server.port=" + port);
    Child jvm = setup.apply(launch.javaHome(javaHome)).start();
    RunningSample sample = new RunningSample(jvm, new Remote(port, jvm.port()), javaHome);
    try {
      eventually(Duration.ofMinutes(2), sample.remote::ping);
      return sample;
    } catch (IOException notUp) {
      try (jvm) {
        throw new IOException("The sample did not start:\n" + jvm.stdout() + jvm.stderr(), notUp);
      }
    }
  }

  public Caller caller() {
    return new Caller(remote.shopPort());
  }

  public void attach(String... options) throws Exception {
    Stream<String> all = Stream.concat(Stream.of("port=" + jvm.port()), Stream.of(options));
    holdup("attach", pid(), String.join(",", all.toList()));
  }

  public void detach() throws Exception {
    holdup("detach", pid());
  }

  public String jcmd(String command) throws Exception {
    return output(List.of(javaHome.resolve("bin/jcmd").toString(), pid(), command));
  }

  /** The bytes in use after a full collection. */
  public long liveHeap() throws Exception {
    String histogram = jcmd("GC.class_histogram").strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  private String pid() {
    return Long.toString(jvm.pid());
  }

  private void holdup(String... arguments) throws Exception {
    Launch launch = Launch.command("-jar", Launch.AGENT.toString()).arguments(arguments);
    Cli.run(launch.withoutAgent().javaHome(javaHome)).succeeded();
  }

  private static String output(List<String> command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s: %s", command, text).isZero();
    return text;
  }

  @Override
  public void close() throws IOException {
    jvm.close();
  }
}
