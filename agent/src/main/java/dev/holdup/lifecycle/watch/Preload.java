package dev.holdup.lifecycle.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.thread.BackgroundTask;
import java.io.IOException;
import java.io.InputStream;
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
  /** ASM's largest classes, only so that the transformer is warm sooner. */
  ASM(
      "org.objectweb.asm.ClassReader",
      "org.objectweb.asm.tree.ClassNode",
      "org.objectweb.asm.tree.MethodNode",
      "org.objectweb.asm.MethodWriter",
      "org.objectweb.asm.Label",
      "org.objectweb.asm.Type",
      "org.objectweb.asm.Frame",
      "org.objectweb.asm.tree.analysis.Analyzer",
      "org.objectweb.asm.tree.analysis.BasicInterpreter",
      "org.objectweb.asm.tree.analysis.Frame",
      "org.objectweb.asm.commons.AnalyzerAdapter",
      "org.objectweb.asm.ClassWriter",
      "org.objectweb.asm.SymbolTable",
      "org.objectweb.asm.ByteVector"),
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

  /** Loads and initialises the classes, on this thread. */
  public void run() {
    for (String name : names()) {
      load(name, true);
    }
  }

  /**
   * Has another thread load the classes, from the last to the first, so that {@link #run} has less
   * to do. That thread initialises none: two threads that initialise classes can deadlock.
   */
  public void loadAhead() {
    BackgroundTask.start(
        () -> {
          String[] names = names();
          for (int i = names.length - 1; i >= 0; i--) {
            load(names[i], false);
          }
        });
  }

  private String[] names() {
    try (InputStream in = Preload.class.getClassLoader().getResourceAsStream(list())) {
      return new String(Objects.requireNonNull(in, list()).readAllBytes(), UTF_8).split("\n", 0);
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  private static void load(String name, boolean initialise) {
    try {
      Class.forName(name, initialise, Preload.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw damaged(e);
    }
  }

  private static IllegalStateException damaged(Exception cause) {
    return new IllegalStateException("the agent's jar is damaged: " + cause, cause);
  }
}
