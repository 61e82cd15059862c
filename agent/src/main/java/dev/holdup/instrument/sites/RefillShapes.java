package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.Flow;
import dev.holdup.state.site.Site.Resize;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Recognises a release that depends on how many permits are left, as a rate limiter's refill does.
 * A release that returns a caller's permit has no reason to check that.
 */
final class RefillShapes {
  private RefillShapes() {}

  /** Classifies a release by the code before it in the same method. */
  static Resize of(MethodInsnNode release) {
    Resize shape = Resize.NEVER;
    for (AbstractInsnNode at = release; at != null; at = at.getPrevious()) {
      if (at instanceof MethodInsnNode call && call.owner.equals(release.owner)) {
        boolean looks = call.name.equals("availablePermits");
        if ((call.name.equals("drainPermits") && opcode(call.getNext()) == Opcodes.POP)
            || (looks && release.desc.equals("(I)V") && isDifference(before(release)))) {
          return Resize.TOPS_UP;
        }
        shape = looks && isCompared(call) ? Resize.UNLESS_FULL : shape;
      }
    }
    return shape;
  }

  /** Whether the value is a difference or a minimum, directly or by way of a local variable. */
  private static boolean isDifference(@Nullable AbstractInsnNode value) {
    if (value instanceof VarInsnNode load && load.getOpcode() == Opcodes.ILOAD) {
      for (AbstractInsnNode at = load; at != null; at = at.getPrevious()) {
        if (at instanceof VarInsnNode store
            && store.getOpcode() == Opcodes.ISTORE
            && store.var == load.var) {
          return isDifference(before(store));
        }
      }
    }
    return opcode(value) == Opcodes.ISUB
        || (value instanceof MethodInsnNode call && call.owner.equals("java/lang/Math"));
  }

  /** Whether a comparison of ints follows, with no other call in between. */
  private static boolean isCompared(MethodInsnNode call) {
    AbstractInsnNode at = call.getNext();
    while (at != null && !(at instanceof MethodInsnNode) && !Flow.isBranch(at.getOpcode())) {
      at = at.getNext();
    }
    return opcode(at) >= Opcodes.IFEQ && opcode(at) <= Opcodes.IF_ICMPLE;
  }

  private static @Nullable AbstractInsnNode before(AbstractInsnNode instruction) {
    AbstractInsnNode at = instruction.getPrevious();
    while (at != null && at.getOpcode() < 0) {
      at = at.getPrevious();
    }
    return at;
  }

  private static int opcode(@Nullable AbstractInsnNode instruction) {
    return instruction == null ? Opcodes.NOP : instruction.getOpcode();
  }
}
