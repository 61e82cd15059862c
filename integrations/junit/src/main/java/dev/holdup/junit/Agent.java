package dev.holdup.junit;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Finds the agent in this JVM, and loads it if it is not there. */
final class Agent {
  private static final String BRIDGE = "java.lang.HoldupBridge1";
  private static final String DETACHED = "the agent has been detached";

  /** What to say if no agent runs, from the one attempt to load it. Null before that attempt. */
  private static @Nullable String trouble;

  private Agent() {}

  /** The agent's own option, so that one switch turns off both. */
  static boolean isEnabled() {
    String enabled = System.getProperty("holdup.enabled", System.getenv("HOLDUP_ENABLED"));
    return enabled == null || !enabled.strip().equalsIgnoreCase("false");
  }

  /** A failure is kept for {@link #begin}, so that each test reports it. */
  static synchronized void load() {
    if (trouble == null && isEnabled() && bridge() == null) {
      try {
        trouble = attach();
      } catch (IOException | URISyntaxException e) {
        trouble = "the attach failed: " + e;
      } catch (ClassNotFoundException e) {
        trouble = "dev.holdup:holdup-agent is not on the tests' class path";
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        trouble = "the attach was interrupted";
      }
    }
  }

  /** A JVM may not attach to itself, so the agent's own command line does that. */
  private static String attach()
      throws IOException, URISyntaxException, ClassNotFoundException, InterruptedException {
    Path jar =
        Path.of(
            Class.forName("dev.holdup.entry.Main")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String pid = Long.toString(ProcessHandle.current().pid());
    Process command =
        new ProcessBuilder(
                java,
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar.toString(),
                "attach",
                pid,
                "port=off,detail=full")
            .redirectErrorStream(true)
            .start();
    try (InputStream output = command.getInputStream()) {
      String said = new String(output.readAllBytes(), Charset.defaultCharset()).strip();
      return command.waitFor() == 0 ? DETACHED : "the attach failed: " + said;
    }
  }

  /** Begins a test on this thread. Asking the result ends it, and gives its failures. */
  static Supplier<List<AssertionError>> begin(Map<String, Object> terms) {
    Function<Map<String, Object>, Supplier<List<AssertionError>>> tests = bridge();
    if (tests == null) {
      throw new ExtensionConfigurationException(
          "Holdup cannot watch this test: "
              + Objects.requireNonNullElse(trouble, DETACHED)
              + System.lineSeparator()
              + "To run the tests unwatched, give -Dholdup.enabled=false.");
    }
    return tests.apply(terms);
  }

  @SuppressWarnings("unchecked") // The bridge's version fixes its types.
  private static @Nullable Function<Map<String, Object>, Supplier<List<AssertionError>>> bridge() {
    try {
      return (Function<Map<String, Object>, Supplier<List<AssertionError>>>)
          ((AtomicReference<?>) Class.forName(BRIDGE).getField("TESTS").get(null)).get();
    } catch (ReflectiveOperationException noAgent) {
      return null;
    }
  }
}
