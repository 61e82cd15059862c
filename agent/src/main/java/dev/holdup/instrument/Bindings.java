package dev.holdup.instrument;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IUSHR;
import static org.objectweb.asm.Opcodes.IXOR;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LCONST_1;
import static org.objectweb.asm.Opcodes.LLOAD;

import dev.holdup.hooks.Hooks;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import jdk.internal.misc.Unsafe;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes the expressions behind the calls of {@link Bound}. They run inside the JDK's class, so
 * they can call its synchronizer's package-private methods. None has a branch, which would need a
 * frame, and none calls a method that an application could override.
 */
final class Bindings {
  static final int MAX_STACK = 5;

  private final Class<?> type;
  private final String descriptor;
  private final boolean interruptible;

  /** Creates the bindings of one JDK method, whose arguments stay in their original slots. */
  Bindings(Class<?> type, String descriptor, boolean interruptible) {
    this.type = type;
    this.descriptor = descriptor;
    this.interruptible = interruptible;
  }

  void write(String name, MethodVisitor code) {
    switch (name) {
      case "sync" -> sync(code);
      case "mode" -> code.visitInsn(ICONST_0 + mode());
      case "permits" -> permits(code);
      case "bounded" -> push(code, descriptor.endsWith("Z"));
      case "mayQueue" -> mayQueue(code);
      case "interrupted" -> interrupted(code);
      case "fair" -> fair(code);
      case "outOfTurn" -> outOfTurn(code);
      case "attempt" -> attempt(code);
      default -> throw new IllegalArgumentException(name);
    }
  }

  private int mode() {
    if (type == Semaphore.class) {
      return Hooks.PERMITS;
    }
    if (type == ReentrantLock.class) {
      return Hooks.EXCLUSIVE;
    }
    return type == ReentrantReadWriteLock.ReadLock.class ? Hooks.READ : Hooks.WRITE;
  }

  private void permits(MethodVisitor code) {
    if (descriptor.startsWith("(I")) {
      code.visitVarInsn(ILOAD, 1);
    } else {
      code.visitInsn(ICONST_1);
    }
  }

  private void mayQueue(MethodVisitor code) {
    if (!descriptor.contains("J")) {
      push(code, descriptor.endsWith("V"));
      return;
    }
    // timeout > 0 && unit != null
    int timeout = descriptor.startsWith("(I") ? 2 : 1;
    code.visitInsn(LCONST_0);
    code.visitVarInsn(LLOAD, timeout);
    code.visitInsn(LCMP);
    isNegative(code);
    code.visitVarInsn(ALOAD, timeout + 2);
    code.visitTypeInsn(INSTANCEOF, "java/util/concurrent/TimeUnit");
    code.visitInsn(IAND);
  }

  /** Reads the thread's flag itself, since {@code isInterrupted} can be overridden. */
  private void interrupted(MethodVisitor code) {
    if (!interruptible) {
      push(code, false);
      return;
    }
    String unsafe = Type.getInternalName(Unsafe.class);
    code.visitMethodInsn(INVOKESTATIC, unsafe, "getUnsafe", "()L" + unsafe + ';', false);
    code.visitMethodInsn(
        INVOKESTATIC, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", false);
    code.visitLdcInsn(Unsafe.getUnsafe().objectFieldOffset(Thread.class, "interrupted"));
    code.visitMethodInsn(
        INVOKEVIRTUAL, unsafe, "getBooleanVolatile", "(Ljava/lang/Object;J)Z", false);
  }

  /** Always false for a read or write lock: its attempt already respects the queue. */
  private void fair(MethodVisitor code) {
    if (mode() == Hooks.READ || mode() == Hooks.WRITE) {
      push(code, false);
    } else {
      sync(code);
      code.visitTypeInsn(INSTANCEOF, Type.getInternalName(type) + "$FairSync");
    }
  }

  private void outOfTurn(MethodVisitor code) {
    sync(code);
    call(code, "hasQueuedPredecessors", "()Z");
    if (mode() == Hooks.EXCLUSIVE) {
      sync(code);
      call(code, "isHeldExclusively", "()Z");
      not(code);
      code.visitInsn(IAND);
    }
  }

  /** Calls the synchronizer's own attempt, which for a lock may use the reserved stack. */
  private void attempt(MethodVisitor code) {
    sync(code);
    boolean wide = AbstractQueuedLongSynchronizer.class.isAssignableFrom(syncField().getType());
    if (mode() == Hooks.EXCLUSIVE) {
      call(code, "tryLock", "()Z");
    } else if (mode() == Hooks.WRITE) {
      code.visitInsn(wide ? LCONST_1 : ICONST_1);
      call(code, "tryAcquire", wide ? "(J)Z" : "(I)Z");
    } else {
      String name = mode() == Hooks.READ ? "tryAcquireShared" : "nonfairTryAcquireShared";
      permits(code);
      if (wide) {
        code.visitInsn(I2L);
        call(code, name, "(J)J");
        code.visitInsn(LCONST_0);
        code.visitInsn(LCMP);
      } else {
        call(code, name, "(I)I");
      }
      isNegative(code);
      not(code);
    }
  }

  private void sync(MethodVisitor code) {
    Field field = syncField();
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(
        GETFIELD, Type.getInternalName(type), field.getName(), Type.getDescriptor(field.getType()));
  }

  private Field syncField() {
    try {
      return type.getDeclaredField(type.getName().endsWith("ConditionObject") ? "this$0" : "sync");
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(type.getName() + " has no synchronizer", e);
    }
  }

  /**
   * Writes a call of the synchronizer, after checking that this JDK has the method. The JVM would
   * notice a missing one only when the call runs.
   */
  private void call(MethodVisitor code, String name, String signature) {
    Class<?> sync = syncField().getType();
    for (Class<?> owner = sync; owner != null; owner = owner.getSuperclass()) {
      for (Method found : owner.getDeclaredMethods()) {
        if (found.getName().equals(name) && Type.getMethodDescriptor(found).equals(signature)) {
          code.visitMethodInsn(INVOKEVIRTUAL, Type.getInternalName(sync), name, signature, false);
          return;
        }
      }
    }
    throw new IllegalStateException(sync.getName() + " has no " + name + signature);
  }

  private static void push(MethodVisitor code, boolean constant) {
    code.visitInsn(constant ? ICONST_1 : ICONST_0);
  }

  private static void isNegative(MethodVisitor code) {
    code.visitIntInsn(BIPUSH, Integer.SIZE - 1);
    code.visitInsn(IUSHR);
  }

  private static void not(MethodVisitor code) {
    code.visitInsn(ICONST_1);
    code.visitInsn(IXOR);
  }
}
