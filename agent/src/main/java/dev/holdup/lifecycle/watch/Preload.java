package dev.holdup.lifecycle.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Objects;

/**
 * Loads and initialises classes ahead of their use, because the JVM remembers a failed initialiser
 * for good. A hook runs under the application's locks and at the end of its stack, where loading a
 * class can also deadlock. The watchdog may first need a class when the heap is full.
 */
public enum Preload {
  /** The JDK's classes here are those that its own load only under contention or growth. */
  RECORDERS(
      "dev.holdup.record.HookRecorder",
      "dev.holdup.record.ProbeRecorder",
      "java.util.concurrent.ThreadLocalRandom",
      "java.util.concurrent.atomic.Striped64$Cell",
      "java.util.concurrent.ConcurrentHashMap$CounterCell",
      "java.util.concurrent.ConcurrentHashMap$ForwardingNode",
      "java.util.ComparableTimSort"),
  AUDIT("dev.holdup.audit.TestRecorder"),
  /** Only the classes that have an initialiser. The others can be loaded again after a failure. */
  WATCHDOG("dev.holdup.lifecycle.watch.Rounds");

  /** The build lists what these classes lead to. */
  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  public final List<String> roots;

  Preload(String... roots) {
    this.roots = List.of(roots);
  }

  /** The resource with that list, a name on each line. */
  public String list() {
    return Preload.class.getPackageName().replace('.', '/') + '/' + name() + ".txt";
  }

  void run() {
    ClassLoader loader = Preload.class.getClassLoader();
    try (BufferedReader names =
        new BufferedReader(
            new InputStreamReader(
                Objects.requireNonNull(loader.getResourceAsStream(list()), list()), UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        Class.forName(name, true, loader);
      }
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the agent's jar is damaged: " + e, e);
    }
  }
}
