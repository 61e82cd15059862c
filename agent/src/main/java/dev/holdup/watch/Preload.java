package dev.holdup.watch;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

/**
 * Loads and initialises every class that a hook can reach, before any hook runs. A hook runs under
 * the application's locks and at the end of its stack, where loading a class can deadlock, and a
 * failed initialiser is remembered for good.
 */
final class Preload {
  private static final int CLASS_CONSTANT = 7;

  /** What the JDK's own classes load only under contention or growth. */
  private static final List<String> LATE =
      List.of(
          "java.util.concurrent.ThreadLocalRandom",
          "java.util.concurrent.atomic.Striped64$Cell",
          "java.util.concurrent.ConcurrentHashMap$CounterCell",
          "java.util.concurrent.ConcurrentHashMap$ForwardingNode",
          "java.util.ComparableTimSort");

  private static final Pattern REACHED =
      Pattern.compile(
          "dev\\.holdup\\.(audit|record|pools|adapters|permits|state|site|stats|clock|jdk|library)\\..*");

  private Preload() {}

  /** Follows the constant pools from these classes through the packages that hooks reach. */
  static void from(Class<?>... roots) {
    ClassLoader loader = Preload.class.getClassLoader();
    Set<String> seen = new HashSet<>(LATE);
    Deque<String> next = new ArrayDeque<>(LATE);
    for (Class<?> root : roots) {
      next.add(root.getName());
    }
    try {
      while (!next.isEmpty()) {
        String name = next.pop();
        Class.forName(name, true, loader);
        if (REACHED.matcher(name).matches()) {
          addReferences(loader, name, seen, next);
        }
      }
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("the agent's jar is damaged: " + e, e);
    }
  }

  private static void addReferences(
      ClassLoader loader, String name, Set<String> seen, Deque<String> next) throws IOException {
    try (InputStream bytes = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      ClassReader reader = new ClassReader(Objects.requireNonNull(bytes, name));
      char[] buffer = new char[reader.getMaxStringLength()];
      for (int item = 1; item < reader.getItemCount(); item++) {
        int offset = reader.getItem(item);
        if (offset > 0 && reader.readByte(offset - 1) == CLASS_CONSTANT) {
          String referenced = reader.readUTF8(offset, buffer).replace('/', '.');
          // A use of a hook's constant leaves the hook's name from before the build moved it.
          if (!referenced.contains(".hooks.") && seen.add(referenced)) {
            next.add(referenced);
          }
        }
      }
    }
  }
}
