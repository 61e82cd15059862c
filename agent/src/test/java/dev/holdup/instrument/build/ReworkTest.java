package dev.holdup.instrument.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

class ReworkTest {
  @TempDir Path root;

  /** One lambda for each way in which a call may be adapted. */
  public static final class Shapes implements Callable<List<Object>> {
    private final long base = Long.parseLong("5000000000");

    @Override
    @SuppressWarnings("UnnecessaryLambda") // They are the subject.
    public List<Object> call() {
      double captured = base / 4.0;
      List<Object> results = new ArrayList<>();
      Consumer<Object> resultDropped = results::add;
      LongFunction<Double> wide = value -> value + captured + base;
      Function<Integer, Long> unboxedAndWidened = Shapes::twice;
      IntToLongFunction widened = Shapes::twice;
      ToDoubleFunction<String> unboundReceiver = String::length;
      BiFunction<List<String>, Integer, String> ofInterface = List::get;
      Function<String, StringBuilder> constructor = StringBuilder::new;
      Supplier<Supplier<Long>> nested = () -> () -> base;
      resultDropped.accept(wide.apply(3));
      resultDropped.accept(unboxedAndWidened.apply(4) + widened.applyAsLong(5));
      resultDropped.accept(unboundReceiver.applyAsDouble("four"));
      resultDropped.accept(ofInterface.apply(List.of("a", "b"), 1));
      resultDropped.accept(constructor.apply("made").toString());
      resultDropped.accept(nested.get().get());
      return results;
    }

    private static long twice(long value) {
      return 2 * value;
    }
  }

  private Path hidden(String className) {
    return root.resolve(className.replace('.', '/') + ".class.hidden");
  }

  @BeforeEach
  void rework() throws IOException {
    Files.createDirectories(root.resolve("org/objectweb"));
    for (Class<?> type : List.of(ReworkTest.class, Shapes.class)) {
      Path file = hidden(type.getName());
      Files.createDirectories(file.getParent());
      Files.copy(
          Launch.locationOf(type).resolve(type.getName().replace('.', '/') + ".class"), file);
    }
    Rework.main(new String[] {root.toString()});
  }

  @Test
  void aReworkedClassGivesTheSameResults() throws Exception {
    ClassLoader loader =
        new ClassLoader(null) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            try {
              byte[] bytes = Files.readAllBytes(hidden(name));
              return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
              throw new ClassNotFoundException(name, e);
            }
          }
        };
    Object reworked = loader.loadClass(Shapes.class.getName()).getConstructor().newInstance();

    assertThat(((Callable<?>) reworked).call()).isEqualTo(new Shapes().call());
  }

  @Test
  void itLinksNoLambdaAndKeepsItsLinesButNoNamesOfLocals() throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(Files.readAllBytes(hidden(Shapes.class.getName()))).accept(type, 0);

    for (MethodNode method : type.methods) {
      assertThat(method.localVariables).as(method.name).isEmpty();
      assertThat(method.instructions).anyMatch(LineNumberNode.class::isInstance);
      assertThat(method.instructions).noneMatch(InvokeDynamicInsnNode.class::isInstance);
    }
  }
}
