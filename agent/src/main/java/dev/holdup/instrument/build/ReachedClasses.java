package dev.holdup.instrument.build;

import dev.holdup.lifecycle.watch.Preload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;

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

  private ReachedClasses() {}

  static List<String> from(List<String> roots, Path classes) throws IOException {
    List<String> found = new ArrayList<>(roots);
    for (int i = 0; i < found.size(); i++) {
      if (FOLLOWED.matcher(found.get(i)).matches()) {
        addReferences(classes.resolve(found.get(i).replace('.', '/') + ".class"), found);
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
