package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells whether a site is sure to unlock what it locks. A monitor always is. For a lock, every path
 * from a successful call must reach an unlock of the same name before the method ends, and no call
 * may come between the lock and a {@code try} that catches everything. In source code that is an
 * unlock in a {@code finally}, whose own statements are trusted not to throw. The {@code try} may
 * be in a private method that it calls.
 */
public final class SureUnlock {
  private static final String JDK_LOCKS = "java/util/concurrent/locks/";

  private SureUnlock() {}

  /** Those of a class's sites. Ask before any of its methods is changed. */
  public static Set<Site> among(List<MethodSites> methods) {
    Set<Site> sure = Collections.newSetFromMap(new IdentityHashMap<>());
    for (MethodSites method : methods) {
      for (HookPoint point : method.points()) {
        Operation operation = point.site().operation();
        if (operation == Operation.BLOCK
            || operation == Operation.METHOD
            || (operation == Operation.LOCK && unlocks(method, point.site().lock(), methods))) {
          sure.add(point.site());
        }
      }
    }
    return sure;
  }

  /** A lock's calls in one method share their hooks' tokens, so it holds for all or for none. */
  private static boolean unlocks(MethodSites method, String lock, List<MethodSites> ofClass) {
    List<AbstractInsnNode> locked = new ArrayList<>();
    for (AbstractInsnNode instruction : calls(method, Operation.LOCK, lock)) {
      if (!(instruction instanceof MethodInsnNode call)) {
        return false; // A method reference, which other code calls.
      }
      locked.add(afterSuccess(call));
    }
    List<AbstractInsnNode> unlocks = calls(method, Operation.UNLOCK, lock);
    for (MethodSites other : ofClass) {
      MethodNode code = other.body().code();
      List<AbstractInsnNode> its = calls(other, Operation.UNLOCK, lock);
      if ((code.access & Opcodes.ACC_PRIVATE) != 0
          && !its.isEmpty()
          && reachAnUnlock(other.flow(), List.of(code.instructions.getFirst()), its)) {
        for (AbstractInsnNode instruction : method.body().code().instructions) {
          if (instruction instanceof MethodInsnNode call
              && call.name.equals(code.name)
              && call.desc.equals(code.desc)) {
            unlocks.add(call);
          }
        }
      }
    }
    return reachAnUnlock(method.flow(), locked, unlocks);
  }

  private static List<AbstractInsnNode> calls(
      MethodSites method, Operation operation, String lock) {
    List<AbstractInsnNode> calls = new ArrayList<>();
    for (HookPoint point : method.points()) {
      if (point.site().operation() == operation && point.site().lock().equals(lock)) {
        calls.add(point.instruction());
      }
    }
    return calls;
  }

  private static boolean reachAnUnlock(
      Flow flow, List<AbstractInsnNode> from, List<AbstractInsnNode> unlocks) {
    return reachAnUnlock(flow, from, unlocks, true) && reachAnUnlock(flow, from, unlocks, false);
  }

  /**
   * Follows all paths from these instructions.
   *
   * @param untilTry whether to follow them only into a try, and to take a call for a way out
   */
  private static boolean reachAnUnlock(
      Flow flow, List<AbstractInsnNode> from, List<AbstractInsnNode> unlocks, boolean untilTry) {
    Set<AbstractInsnNode> passed = new HashSet<>(unlocks);
    Deque<AbstractInsnNode> ahead = new ArrayDeque<>(from);
    for (AbstractInsnNode at = ahead.poll(); at != null; at = ahead.poll()) {
      boolean caught = flow.isCaught(at);
      if (passed.add(at) && !(untilTry && caught)) {
        boolean throwsHere = at.getOpcode() == Opcodes.ATHROW || (untilTry && isWork(at));
        if (Flow.isReturn(at.getOpcode()) || (throwsHere && !caught)) {
          return false;
        }
        ahead.addAll(flow.successors(at));
        ahead.addAll(flow.handlers(at));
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
  private static boolean isWork(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call && !call.desc.startsWith("()L" + JDK_LOCKS);
  }
}
