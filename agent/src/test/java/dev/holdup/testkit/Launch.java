package dev.holdup.testkit;

import java.io.File;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Describes a child JVM. By default it runs under the packaged agent, on a free loopback port. */
public final class Launch {
  public static final Path AGENT = Path.of(System.getProperty("agent.jar", ""));

  private static final int LOWEST_PORT = 20_000;
  private static final int PORTS = 10_000;
  private static final AtomicInteger nextPort = new AtomicInteger(new Random().nextInt(PORTS));

  private final List<String> before = new ArrayList<>();
  private final List<String> after = new ArrayList<>();
  private final List<Path> classPath = new ArrayList<>();
  private final List<String> main = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Path javaHome = Path.of(System.getProperty("java.home"));
  private String options = "";
  private boolean agent = true;

  private Launch(String... main) {
    this.main.addAll(List.of(main));
  }

  /** Runs a class of the tests, with only the test classes on its class path. */
  public static Launch of(Class<?> program, String... arguments) {
    return new Launch(program.getName()).libraryOf(program).arguments(arguments);
  }

  /**
   * The same without the optimising compiler, which takes a third of a short run's processor time.
   * Not for a test of hot code, or of what the JIT does to it.
   */
  public static Launch brief(Class<?> program, String... arguments) {
    return of(program, arguments).flags("-XX:TieredStopAtLevel=1");
  }

  /** Runs these words after the JVM's flags, such as {@code -jar app.jar}. */
  public static Launch command(String... words) {
    return new Launch(words);
  }

  public Launch arguments(String... arguments) {
    main.addAll(List.of(arguments));
    return this;
  }

  /** Agent arguments, as {@code key=value,key=value}. A {@code port} here replaces the free one. */
  public Launch options(String options) {
    this.options = options;
    return this;
  }

  public Launch withoutAgent() {
    agent = false;
    return this;
  }

  /** JVM flags that go before the agent's. */
  public Launch flags(String... flags) {
    before.addAll(List.of(flags));
    return this;
  }

  public Launch flagsAfterAgent(String... flags) {
    after.addAll(List.of(flags));
    return this;
  }

  /** Adds the jars or folders that hold these classes to the class path. */
  public Launch libraryOf(Class<?>... members) {
    for (Class<?> member : members) {
      classPath.add(locationOf(member));
    }
    return this;
  }

  public Launch classPath(Path... entries) {
    classPath.addAll(List.of(entries));
    return this;
  }

  public Launch environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Launch javaHome(Path home) {
    javaHome = home;
    return this;
  }

  public Child start() throws IOException {
    int port = freePort();
    List<String> command = new ArrayList<>();
    command.add(javaHome.resolve("bin/java").toString());
    command.addAll(before);
    if (agent) {
      String all = options.matches("(.*,)?port=.*") ? options : "port=" + port + "," + options;
      command.add("-javaagent:" + AGENT + "=" + all.replaceAll(",$", ""));
    }
    command.addAll(after);
    if (!classPath.isEmpty()) {
      command.add("-cp");
      command.add(
          classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    }
    command.addAll(main);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return new Child(builder, port);
  }

  public static Path locationOf(Class<?> member) {
    try {
      return Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** A port below those that the system hands out, so it stays free until the child binds it. */
  public static int freePort() throws IOException {
    for (int tries = 1; ; tries++) {
      int port = LOWEST_PORT + nextPort.getAndIncrement() % PORTS;
      try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        if (tries == PORTS) {
          throw taken;
        }
      }
    }
  }
}
