package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Proves that a site cannot leave its lock locked. A monitor never can. For a lock, every path from
 * a successful call must reach an unlock of the same name before the method ends, also where a call
 * on the way throws. In source code that is a {@code finally} right after the lock.
 */
public final class SureUnlock {
  private static final String JDK_LOCKS = "java/util/concurrent/locks/";

  private SureUnlock() {}

  /** A lock's calls in one method share their hooks' tokens, so it holds for all or for none. */
  public static boolean holdsFor(MethodSites method, Site site) {
    if (site.operation() != Operation.LOCK) {
      return site.operation() == Operation.BLOCK || site.operation() == Operation.METHOD;
    }
    Set<AbstractInsnNode> passed = new HashSet<>();
    Deque<AbstractInsnNode> holding = new ArrayDeque<>();
    for (HookPoint point : method.points()) {
      Operation operation =
          point.site().lock().equals(site.lock()) ? point.site().operation() : null;
      if (operation == Operation.UNLOCK) {
        passed.add(point.instruction());
      } else if (operation == Operation.LOCK
          && point.instruction() instanceof MethodInsnNode call) {
        holding.add(afterSuccess(call));
      } else if (operation == Operation.LOCK) {
        return false; // A method reference, which other code calls.
      }
    }
    Flow flow = method.flow();
    for (AbstractInsnNode at = holding.poll(); at != null; at = holding.poll()) {
      if (passed.add(at)) {
        if (Flow.isReturn(at.getOpcode()) || (mayThrow(at) && !flow.isCaught(at))) {
          return false;
        }
        holding.addAll(flow.successors(at));
        holding.addAll(flow.handlers(at));
      }
    }
    return true;
  }

  /**
   * Where the code goes on with the lock. Unless a branch tests a tryLock at once, that is
   * anywhere.
   */
  private static AbstractInsnNode afterSuccess(MethodInsnNode call) {
    if (call.desc.endsWith("Z") && call.getNext() instanceof JumpInsnNode test) {
      if (test.getOpcode() == Opcodes.IFEQ) {
        return test.getNext();
      }
      if (test.getOpcode() == Opcodes.IFNE) {
        return test.label;
      }
    }
    return call.getNext();
  }

  /** A getter of the lock, such as {@code readLock()}, is part of the unlock. */
  private static boolean mayThrow(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.ATHROW
        || (instruction instanceof MethodInsnNode call && !call.desc.startsWith("()L" + JDK_LOCKS));
  }
}
