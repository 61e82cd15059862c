package dev.holdup.instrument.build;

import dev.holdup.lifecycle.watch.Preload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Lists the classes for {@link Preload}, by following constant pools. */
final class ReachedClasses {
  private static final int CLASS_CONSTANT = 7;

  /** The packages whose code runs inside hooks. */
  private static final Pattern FOLLOWED =
      Pattern.compile(
          "dev\\.holdup\\.(audit|record|state|libraries|base\\.(budget|clock|jdk))\\..*");

  /**
   * Classes not to preload. The hooks are defined earlier, under other names. The JDK packages only
   * link lambdas and records' generated methods, which no hook runs.
   */
  private static final Pattern LEFT_OUT =
      Pattern.compile(".*\\.hooks\\..*|java\\.lang\\.(invoke|runtime)\\..*");

  /** The packages that only the watchdog runs. */
  private static final Pattern WATCHDOGS =
      Pattern.compile("dev\\.holdup\\.(scan|analysis|lifecycle\\.watch)\\..*");

  /** These classes are apart so that a JVM without some module or feature never loads them. */
  private static final Pattern LAZY =
      Pattern.compile("dev\\.holdup\\.scan\\.jvm\\.(.*\\$.*|ThreadSnapshots)");

  private ReachedClasses() {}

  static List<String> of(Preload preload, Path classes) throws IOException {
    if (preload != Preload.WATCHDOG) {
      return from(preload.roots, FOLLOWED, classes);
    }
    List<String> initialised = new ArrayList<>();
    for (String name : from(preload.roots, WATCHDOGS, classes)) {
      if (name.startsWith("dev.holdup.") && !LAZY.matcher(name).matches()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file(classes, name)))
            .accept(type, ClassReader.SKIP_CODE);
        if (type.methods.stream().anyMatch(method -> method.name.equals("<clinit>"))) {
          initialised.add(name);
        }
      }
    }
    return initialised;
  }

  private static Path file(Path classes, String name) {
    return classes.resolve(name.replace('.', '/') + ".class");
  }

  private static List<String> from(List<String> roots, Pattern followed, Path classes)
      throws IOException {
    List<String> found = new ArrayList<>(roots);
    for (int i = 0; i < found.size(); i++) {
      if (followed.matcher(found.get(i)).matches()) {
        addReferences(file(classes, found.get(i)), found);
      }
    }
    return found;
  }

  private static void addReferences(Path file, List<String> found) throws IOException {
    ClassReader reader = new ClassReader(Files.readAllBytes(file));
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == CLASS_CONSTANT) {
        String name = reader.readUTF8(offset, buffer).replace('/', '.');
        if (!LEFT_OUT.matcher(name).matches() && !found.contains(name)) {
          found.add(name);
        }
      }
    }
  }
}
