package dev.holdup.instrument.sites;

import static org.objectweb.asm.Type.LONG_TYPE;

import dev.holdup.hooks.Hooks;
import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.edit.CallHooks;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts hooks around a call of a {@code StampedLock}, in straight code as {@link CallHooks} does.
 */
public final class StampHooks {
  private static final String LOCK = "java/util/concurrent/locks/StampedLock";
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String TIMED = "(JLjava/util/concurrent/TimeUnit;)J";
  private static final Set<String> CALLS =
      Set.of(
          "readLock()J",
          "readLockInterruptibly()J",
          "tryReadLock()J",
          "tryReadLock" + TIMED,
          "writeLock()J",
          "writeLockInterruptibly()J",
          "tryWriteLock()J",
          "tryWriteLock" + TIMED,
          "unlock(J)V",
          "unlockRead(J)V",
          "unlockWrite(J)V",
          "tryUnlockRead()Z",
          "tryUnlockWrite()Z",
          "tryConvertToReadLock(J)J",
          "tryConvertToWriteLock(J)J",
          "tryConvertToOptimisticRead(J)J");

  static final Set<String> NAMES = names();

  private StampHooks() {}

  private static Set<String> names() {
    Set<String> names = new HashSet<>();
    for (String call : CALLS) {
      names.add(call.substring(0, call.indexOf('(')));
    }
    return names;
  }

  /**
   * Whether a call may reach a {@code StampedLock}. Any class outside the JDK may be a subclass, so
   * the hooks test the receiver.
   */
  static boolean matches(String owner, String name, String descriptor) {
    return NAMES.contains(name)
        && CALLS.contains(name + descriptor)
        && (owner.equals(LOCK) || !owner.startsWith("java/"));
  }

  /**
   * Inserts the hooks around one call.
   *
   * @param scratch the first free local
   */
  public static void insert(MethodNode method, MethodInsnNode call, int site, int scratch) {
    Type[] arguments = Type.getArgumentTypes(call.desc);
    int lock = scratch + Code.size(arguments);
    boolean read = call.name.startsWith("read") || call.name.contains("Read");
    int mode = Opcodes.ICONST_0 + (read ? Hooks.READ : Hooks.WRITE);
    Code before = new Code().spill(arguments, scratch).op(Opcodes.DUP);
    Code after = new Code();
    if (call.name.startsWith("unlock")) {
      before.load(LONG_TYPE, scratch).hook(Code.STAMPS, "unlocking", "(" + OBJECT + "J)V");
    } else if (call.name.startsWith("tryUnlock")) {
      before.op(mode).hook(Code.STAMPS, "unlocking", "(" + OBJECT + "I)V");
    } else {
      before.store(Code.OBJECT, lock);
      after.op(Opcodes.DUP2).load(Code.OBJECT, lock);
      if (call.name.startsWith("tryConvert")) {
        after
            .load(LONG_TYPE, scratch)
            .site(site)
            .hook(Code.STAMPS, "converted", "(J" + OBJECT + "JI)V");
      } else {
        before.add(waiting(call, mode, site, scratch));
        after.op(mode).site(site).hook(Code.STAMPS, "locked", "(J" + OBJECT + "II)V");
      }
      after.clear(lock);
    }
    method.instructions.insertBefore(call, before.reload(arguments, scratch).list);
    method.instructions.insert(call, after.list);
    method.maxLocals = Math.max(method.maxLocals, lock + 1);
  }

  private static Code waiting(MethodInsnNode call, int mode, int site, int timeout) {
    boolean timed = call.desc.equals(TIMED);
    if (call.name.startsWith("try") && !timed) {
      return new Code();
    }
    Code code = new Code().op(Opcodes.DUP).op(mode).site(site);
    code.add(
        timed
            ? new Code().load(LONG_TYPE, timeout)
            : new Code().add(new LdcInsnNode(Long.MAX_VALUE)));
    return code.hook(Code.STAMPS, "locking", "(" + OBJECT + "IIJ)V");
  }
}
