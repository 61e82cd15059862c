package dev.holdup.instrument.edit;

import static org.objectweb.asm.Type.LONG_TYPE;

import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.edit.Tokens.Token;
import dev.holdup.instrument.sites.MethodSites;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.instrument.sites.StampHooks;
import dev.holdup.state.site.Site.Operation;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts a hook before each call of a lock, a semaphore or a pool. The call itself stays as it is.
 *
 * <p>The code is straight, so it needs no frames. It has no catch either: the hook uses less stack
 * than the call that follows it. The receiver never leaves the operand stack, so the message of a
 * {@code NullPointerException} still says where it came from.
 */
public final class CallHooks {
  private static final String OBJECT = "Ljava/lang/Object;";

  private CallHooks() {}

  /**
   * Inserts the hooks of a method's calls.
   *
   * @param ids the site id of each of {@link MethodSites#points}
   * @param scratch the first free local
   */
  static void insert(MethodSites sites, int[] ids, Tokens tokens, int scratch) {
    MethodNode method = sites.body().code();
    for (int i = 0; i < ids.length; i++) {
      HookPoint point = sites.points().get(i);
      Operation operation = point.site().operation();
      Code code = new Code();
      if (point.instruction() instanceof InvokeDynamicInsnNode && operation != Operation.METHOD) {
        code.op(Opcodes.DUP).site(ids[i]).hook(Code.LOCKS, "introduce", "(" + OBJECT + "I)V");
      } else if (operation == Operation.BORROW) {
        code.site(ids[i]).hook(Code.PROBES, "borrowing", "(I)V");
      } else if (operation == Operation.STAMP
          && point.instruction() instanceof MethodInsnNode call) {
        StampHooks.insert(method, call, ids[i], scratch);
      } else if (operation == Operation.CREATE) {
        code.site(ids[i]).add(label(point)).hook(Code.HOOKS, "creating", "(ILjava/lang/String;)V");
      } else if (point.instruction() instanceof MethodInsnNode call
          && operation != Operation.METHOD) {
        Type[] arguments = Type.getArgumentTypes(call.desc);
        boolean permits = operation == Operation.ACQUIRE || operation == Operation.RELEASE;
        code.spill(arguments, scratch)
            .add(permits ? ofPermits(point, ids[i], tokens) : ofLock(point, ids[i], tokens))
            .reload(arguments, scratch);
        method.maxLocals = Math.max(method.maxLocals, scratch + Code.size(arguments));
      }
      method.instructions.insertBefore(point.instruction(), code.list);
    }
    for (MethodInsnNode wait : sites.timedWaits()) {
      method.instructions.insertBefore(
          wait, new Code().hook(Code.MONITORS, "timedWait", "(" + OBJECT + "J)V").list);
      method.instructions.remove(wait);
    }
  }

  private static Code ofLock(HookPoint point, int id, Tokens tokens) {
    Code code = new Code();
    boolean unlocks = point.site().operation() == Operation.UNLOCK;
    for (Token token : tokens.ofLock(point)) {
      if (unlocks) {
        code.op(Opcodes.DUP).add(token.heldSiteAndStamp());
        code.hook(Code.LOCKS, "unlocking", "(" + OBJECT + OBJECT + "IJ)" + OBJECT);
        code.store(Code.OBJECT, token.local());
      } else if (token.site() == id) {
        code.op(Opcodes.DUP).add(token.heldSiteAndStamp());
        code.hook(Code.LOCKS, "locking", "(" + OBJECT + OBJECT + "IJ)J");
        return code.store(LONG_TYPE, token.local() + 1)
            .op(Opcodes.DUP)
            .store(Code.OBJECT, token.local());
      }
    }
    return unlocks
        ? code
        : code.op(Opcodes.DUP).site(id).hook(Code.LOCKS, "locking", "(" + OBJECT + "I)V");
  }

  private static Code ofPermits(HookPoint point, int id, Tokens tokens) {
    Token token = tokens.ofPermits(point);
    Code code = new Code().op(Opcodes.DUP);
    if (token == null) {
      String hook = point.site().resize().mayChangeLimit() ? "resizing" : "calling";
      code.site(id).add(label(point));
      code.add(
          point.label() == null
              ? new Code().op(Opcodes.ACONST_NULL)
              : new Code().load(Code.OBJECT, 0));
      return code.hook(Code.PERMITS, hook, "(" + OBJECT + "ILjava/lang/String;" + OBJECT + ")V");
    }
    code.load(Code.OBJECT, token.local()).site(id);
    return point.site().operation() == Operation.RELEASE
        ? code.hook(Code.PERMITS, "releasing", "(" + OBJECT + OBJECT + "I)V")
        : code.hook(Code.PERMITS, "acquiring", "(" + OBJECT + OBJECT + "I)" + OBJECT)
            .store(Code.OBJECT, token.local());
  }

  private static Code label(HookPoint point) {
    return point.label() == null
        ? new Code().op(Opcodes.ACONST_NULL)
        : new Code().load(Code.OBJECT, 0).add(point.label());
  }
}
