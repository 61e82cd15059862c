package dev.holdup.instrument.build;

import java.util.Arrays;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.MethodNode;

/**
 * Keeps HotSpot from inlining the agent's methods, by adding dead code until they are too long.
 *
 * <p>Its optimising compiler would otherwise compile the whole recorder or rewriter again for each
 * way into it, and into the application's own methods. That takes seconds, during which the
 * application's code waits in the same queue and runs slowly. The JDK's {@code DontInline} counts
 * only in the JDK's classes, such as the hooks.
 *
 * <p>A few of ASM's methods have a case for every opcode. To compile one takes longer than to
 * interpret it for all of an application's locking methods, so they grow too long to be compiled.
 */
final class Padding {
  /** Methods up to this size stay inlinable: a call would add much to their time. */
  private static final int SHORT = 64;

  /** HotSpot's FreqInlineSize: no longer method is inlined, however hot. */
  private static final int LONGEST_INLINED = 325;

  /** HotSpot's HugeMethodLimit. */
  private static final int LONGEST_COMPILED = 8000;

  /** Only ASM's methods with a case for every opcode are this long. */
  private static final int GIANT = 1500;

  private Padding() {}

  static void addTo(MethodNode method) {
    CodeSizeEvaluator size = new CodeSizeEvaluator(null);
    method.instructions.accept(size);
    int length = size.getMinSize();
    int limit = length >= GIANT ? LONGEST_COMPILED : LONGEST_INLINED;
    if (length <= SHORT || length > limit || method.name.equals("<clinit>")) {
      return;
    }
    // One switch is quicker to verify than many instructions. A case takes four bytes.
    Label dead = new Label();
    Label[] cases = new Label[1 + (limit - length) / 4];
    Arrays.fill(cases, dead);
    method.visitLabel(dead);
    method.visitFrame(Opcodes.F_FULL, 0, new Object[0], 0, new Object[0]);
    method.visitInsn(Opcodes.ICONST_0);
    method.visitTableSwitchInsn(1, cases.length, dead, cases);
    method.maxStack = Math.max(1, method.maxStack);
  }
}
