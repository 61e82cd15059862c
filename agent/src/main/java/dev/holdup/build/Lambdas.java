package dev.holdup.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives each of the agent's lambdas a class in the jar. The JVM would generate that class on first
 * use, at five times the cost of loading it, and the agent runs most of its code only a few times.
 */
public final class Lambdas {
  private static final String SUFFIX = ".class.hidden";

  private Lambdas() {}

  /** Takes the folder of the jar's hidden entries, and rewrites them in place. */
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    Map<String, ClassNode> classes = read(root.resolve("dev/holdup"));
    for (ClassNode type : classes.values()) {
      ClassNode host = type.nestHostClass == null ? type : classes.get(type.nestHostClass);
      int count = 0;
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (instruction instanceof InvokeDynamicInsnNode call && LambdaClass.fits(call)) {
            String name = type.name + "$Lambda" + ++count;
            LambdaClass lambda = new LambdaClass(name, call);
            Objects.requireNonNull(host).visitNestMember(name);
            method.instructions.set(call, lambda.creation());
            Files.write(root.resolve(name + SUFFIX), lambda.bytes(host.name));
          }
        }
      }
    }
    for (ClassNode type : classes.values()) {
      ClassWriter writer = new ClassWriter(0);
      type.accept(writer);
      Files.write(root.resolve(type.name + SUFFIX), writer.toByteArray());
    }
  }

  /** Not the libraries that were moved there, whose old class files can have no nest mates. */
  private static Map<String, ClassNode> read(Path folder) throws IOException {
    Map<String, ClassNode> classes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        if (file.toString().endsWith(SUFFIX) && !file.startsWith(folder.resolve("shaded"))) {
          ClassNode type = new ClassNode();
          new ClassReader(Files.readAllBytes(file)).accept(type, 0);
          classes.put(type.name, type);
        }
      }
    }
    return classes;
  }
}
