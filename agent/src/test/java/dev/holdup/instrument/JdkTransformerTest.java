package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Kind;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.sites.ClassScan;
import dev.holdup.libraries.ClassVersions;
import java.util.EnumSet;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

class JdkTransformerTest {
  /** HotSpot's FreqInlineSize. */
  private static final int INLINED = 325;

  private final Health health = new Health("test");
  private final JdkTransformer transformer = new JdkTransformer(EnumSet.allOf(Kind.class), health);

  @BeforeEach
  void readTemplates() {
    transformer.readTemplates();
  }

  @Test
  void everyLockingMethodStaysSmallEnoughToInline() {
    for (Class<?> type : transformer.classes()) {
      byte[] woven = weave(type, type, new ClassFiles(null).of(type));

      assertThat(transformer.failure()).isNull();
      ClassNode node = new ClassNode();
      new ClassReader(woven).accept(node, ClassReader.SKIP_CODE);
      ClassScan sizes = new ClassScan(new ClassReader(woven), new Bench().calls);
      for (int i = 0; i < node.methods.size(); i++) {
        String name = node.methods.get(i).name;
        if (!name.startsWith("await")) {
          assertThat(sizes.codeSize(i)).as("%s.%s", type, name).isLessThanOrEqualTo(INLINED);
        }
      }
    }
  }

  @Test
  void theLocksOfANewerJavaAreWovenAlikeAndKeepTheirVersion() {
    byte[] bytes = new ClassFiles(null).of(Semaphore.class);
    byte[] expected = weave(Semaphore.class, Semaphore.class, bytes);
    bytes[7] = expected[7] = (byte) (ClassVersions.NEWEST_JAVA + 45);

    // Fails once ASM knows a newer Java than the constant says.
    assertThatIllegalArgumentException().isThrownBy(() -> new ClassReader(bytes));
    assertThat(weave(Semaphore.class, Semaphore.class, bytes)).isEqualTo(expected);
  }

  @Test
  void aClassThatCannotBeWovenIsLeftAloneAndTheCauseKept() {
    assertThat(weave(Semaphore.class, Semaphore.class, new byte[3])).isNull();

    assertThat(transformer.failure()).isNotNull();
    assertThat(health.read().counts()).containsEntry(Count.ERRORS_TRANSFORMER, 1L);
  }

  @Test
  void anotherClassThatLoadsDuringARetransformationIsLeftAlone() {
    assertThat(weave(String.class, Semaphore.class, new ClassFiles(null).of(String.class)))
        .isNull();
    assertThat(transformer.failure()).isNull();
  }

  private byte[] weave(Class<?> named, Class<?> redefined, byte[] bytes) {
    return transformer.transform(null, Type.getInternalName(named), redefined, null, bytes);
  }
}
