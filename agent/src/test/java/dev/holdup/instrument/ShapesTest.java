package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.LCONST_1;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_1;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Kind;
import dev.holdup.instrument.sites.ClassScan;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Sites;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Class files that no Java source gives: every version, odd stacks, and sizes at the limits. */
class ShapesTest {
  private final Bench bench = new Bench();

  @BeforeEach
  void listen() {
    ScriptedHooks.reset(() -> false);
  }

  static IntStream versions() {
    return IntStream.concat(IntStream.of(V1_1), IntStream.rangeClosed(46, 69));
  }

  @ParameterizedTest
  @MethodSource("versions")
  void everyVersionIsRewrittenAndKeepsValuesUnderAMonitor(int version) throws Exception {
    byte[] original =
        generate(
            "a/G",
            version,
            ACC_SYNCHRONIZED,
            code -> {
              code.visitInsn(LCONST_1);
              code.visitLdcInsn("kept");
              monitor(code, MONITORENTER);
              monitor(code, MONITOREXIT);
              code.visitInsn(ARETURN);
            });

    byte[] rewritten = bench.rewrite(original);

    assertThat(new ClassReader(rewritten).readInt(4)).isEqualTo(version);
    int major = version & 0xFFFF;
    rewritten[7] = (byte) Math.min(major, Runtime.version().feature() + 44);
    assertThat(call(rewritten, "m")).isEqualTo("kept");
    String own = major < 49 ? " null" : " held";
    assertThat(ScriptedHooks.calls)
        .containsExactly(
            "enteredMethod" + own, "entering free", "entered held", "exited free", "exited" + own);
    ScriptedHooks.reset(() -> true);
    assertThat(call(rewritten, "m")).isEqualTo("kept");
  }

  @Test
  void aClassFileTooNewToReadIsCountedButNoError() {
    assertThat(bench.rewrite(generate("a/G", 200, ACC_SYNCHRONIZED, code -> pad(code, 2))))
        .isNull();
    assertThat(bench.count(Count.CLASSES_SKIPPED)).isOne();
    assertThat(bench.count(Count.ERRORS_TRANSFORMER)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"7900, 0", "7990, 1", "8000, 1", "8001, 0", "65400, 0", "65535, 1"})
  void aMethodThatWouldCrossASizeLimitStaysAsItIs(int size, int skipped) throws Exception {
    byte[] rewritten =
        bench.rewrite(generate("a/G", V17, ACC_SYNCHRONIZED, code -> pad(code, size)));

    assertThat(bench.count(Count.METHODS_SKIPPED)).isEqualTo(skipped);
    assertThat(bench.health.read().skipped())
        .hasSize(skipped)
        .allMatch(line -> line.startsWith("a.G.m: it would grow"));
    call(rewritten, "m");
    assertThat(ScriptedHooks.calls).hasSize(skipped == 1 ? 0 : 2);
    call(rewritten, "other");
    assertThat(ScriptedHooks.calls).hasSize(skipped == 1 ? 2 : 4);
  }

  @Test
  void aMethodWithUnpairedMonitorsStaysAsItIsButItsSiteIsKnown() {
    byte[] original =
        generate(
            "a/G",
            V17,
            0,
            code -> {
              monitor(code, MONITORENTER);
              pad(code, 2);
            });

    byte[] rewritten = bench.rewrite(original);

    assertThat(bench.count(Count.METHODS_SKIPPED)).isOne();
    assertThat(new ClassScan(new ClassReader(rewritten), bench.calls).codeSize(0)).isEqualTo(4);
    assertThat(bench.sites.in("a.G", "m")).hasSize(1);
  }

  @Test
  void anOperandThatLooksLikeMonitorenterIsNoSite() {
    byte[] original =
        generate(
            "a/G",
            V17,
            0,
            code -> {
              code.visitIincInsn(MONITORENTER, MONITORENTER);
              pad(code, 2);
            });

    assertThat(new ClassScan(new ClassReader(original), bench.calls).picks(0, "")).isFalse();
  }

  @Test
  void aFullRegistryLeavesClassesAlone() {
    int id = 1;
    for (int i = 0; id != Sites.NONE; i++) {
      id =
          bench.sites.register(
              new Site(
                  Site.Operation.BLOCK,
                  "",
                  false,
                  "F" + i,
                  "m",
                  "",
                  "",
                  null,
                  0,
                  0,
                  Site.Resize.NEVER,
                  null));
    }

    assertThat(bench.rewrite(generate("a/G", V17, 0, code -> pad(code, 2)))).isNull();
    assertThat(bench.count(Count.UNTRACKED_SITES)).isOne();
    assertThat(bench.health.read().skipped())
        .containsExactly("a.G.other: the table of sites is full");
  }

  @Test
  void aNativeSynchronizedMethodHasASiteAndIsNotSkipped() {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V17, 0, "a/N", null, "java/lang/Object", null);
    writer.visitMethod(Opcodes.ACC_NATIVE | ACC_SYNCHRONIZED, "m", "()V", null, null).visitEnd();

    assertThat(bench.rewrite(writer.toByteArray())).isNull();
    assertThat(bench.registered()).map(Site::lock).containsExactly("a.N");
    assertThat(bench.health.read().skipped()).isEmpty();
  }

  @Test
  void aMethodThatMakesNoSenseIsNamedAndItsMonitorIsKnown() {
    bench.rewrite(
        generate(
            "a/G",
            V17,
            0,
            code -> {
              code.visitInsn(MONITORENTER);
              pad(code, 2);
            }));

    assertThat(bench.health.read().skipped())
        .containsExactly("a.G.m: its values cannot be followed");
    assertThat(bench.sites.in("a.G", "m"))
        .map(id -> bench.sites.get(id).lock())
        .containsExactly("a.G.m()");
  }

  @ParameterizedTest
  @CsvSource({
    "a/G, true",
    "a/skipped/G, false",
    "b/G, false",
    "dev/holdup/entry/G, false",
    "io/opentelemetry/javaagent/G, false"
  })
  void onlyClassesInScopeAreRewritten(String name, boolean rewritten) {
    Scope scope = new Scope(List.of("a.", "dev.", "io."), List.of("a.skipped."));
    Bench scoped = new Bench(EnumSet.allOf(Kind.class), scope, 1);

    assertThat(scoped.rewrite(generate(name, V17, 0, code -> pad(code, 2))) != null)
        .isEqualTo(rewritten);
  }

  @Test
  void theJdksLoadersAreLeftAlone() {
    byte[] bytes = generate("a/G", V17, 0, code -> pad(code, 2));
    ClassLoader platform = ClassLoader.getPlatformClassLoader();

    assertThat(bench.transformer.transform(null, "a/G", null, null, bytes)).isNull();
    assertThat(bench.transformer.transform(platform, "a/G", null, null, bytes)).isNull();
  }

  /** A class with {@code m(Object)} as given, and a small synchronized {@code other(Object)}. */
  private static byte[] generate(
      String name, int version, int access, Consumer<MethodVisitor> body) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(version, ACC_PUBLIC, name, null, "java/lang/Object", null);
    method(writer, "m", access, body);
    method(writer, "other", ACC_SYNCHRONIZED, code -> pad(code, 2));
    return writer.toByteArray();
  }

  private static void method(
      ClassWriter writer, String name, int access, Consumer<MethodVisitor> body) {
    String descriptor = "(Ljava/lang/Object;)Ljava/lang/Object;";
    MethodVisitor code =
        writer.visitMethod(ACC_PUBLIC | ACC_STATIC | access, name, descriptor, null, null);
    body.accept(code);
    code.visitMaxs(4, 1);
  }

  private static void monitor(MethodVisitor code, int opcode) {
    code.visitVarInsn(ALOAD, 0);
    code.visitInsn(opcode);
  }

  /** Returns the argument, in this many bytes. */
  private static void pad(MethodVisitor code, int size) {
    for (int i = 2; i < size; i++) {
      code.visitInsn(NOP);
    }
    code.visitVarInsn(ALOAD, 0);
    code.visitInsn(ARETURN);
  }

  private static Object call(byte[] bytes, String method) throws Exception {
    Class<?> type = Bench.loaderOf(Map.of("a.G", bytes)).loadClass("a.G");
    return type.getMethod(method, Object.class).invoke(null, new Object());
  }
}
