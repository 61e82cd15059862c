package dev.holdup.instrument.build;

import dev.holdup.instrument.JdkHook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes the packaged classes cheaper for the JVM to load and to link. */
public final class Rework {
  private static final String SUFFIX = ".class.hidden";

  private Rework() {}

  /** Rewrites the classes in place. The only argument is the folder of the jar's hidden entries. */
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    Map<String, ClassNode> classes = new TreeMap<>();
    read(root, "dev/holdup", classes);
    read(root, "org/objectweb", classes);
    classes.remove(JdkHook.TEMPLATES.replace(".class", ""));

    for (Map.Entry<String, byte[]> lambda : LambdaClass.replaceAll(classes).entrySet()) {
      Files.write(root.resolve(lambda.getKey() + SUFFIX), lambda.getValue());
    }
    for (ClassNode type : classes.values()) {
      type.methods.forEach(Rework::dropLocalNames);
      ClassWriter writer = new ClassWriter(0);
      type.accept(writer);
      Files.write(root.resolve(type.name + SUFFIX), writer.toByteArray());
    }
  }

  /** Reads a folder's classes, except the shaded libraries, which run seldom and not at start. */
  private static void read(Path root, String folder, Map<String, ClassNode> classes)
      throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve(folder))) {
      for (Path file : files.toList()) {
        if (file.toString().endsWith(SUFFIX)
            && !file.startsWith(root.resolve("dev/holdup/shaded"))) {
          ClassNode type = withFrames(parse(Files.readAllBytes(file)));
          classes.put(type.name, type);
        }
      }
    }
  }

  /** Only a debugger reads them, and the JVM would enter each in its table of symbols. */
  private static void dropLocalNames(MethodNode method) {
    method.localVariables = null;
    method.visibleLocalVariableAnnotations = null;
    method.invisibleLocalVariableAnnotations = null;
  }

  private static ClassNode parse(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, 0);
    return type;
  }

  /**
   * ASM's classes are Java 5's, which have no frames and so get the JVM's old and slow verifier.
   */
  private static ClassNode withFrames(ClassNode type) {
    if ((type.version & 0xFFFF) >= Opcodes.V1_8) {
      return type;
    }
    type.version = Opcodes.V1_8;
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    type.accept(writer);
    return parse(writer.toByteArray());
  }
}
