package dev.holdup.instrument;

import dev.holdup.library.DeclaredMethods;
import dev.holdup.site.Cleanup;
import dev.holdup.site.Stretch;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Reads from a method's code whether it will give back what it has borrowed. */
final class Cleanups {
  /** How libraries name the calls that end a loan, or a transaction that has one. */
  private static final Pattern GIVES_BACK =
      Pattern.compile("(close|release|return|recycle|commit|rollback|completeTransaction).*");

  private Cleanups() {}

  static Cleanup after(byte[] classFile, Stretch stretch) {
    StackTraceElement frame = stretch.frame();
    ParsedClass type =
        new ParsedClass(classFile, new ParsedClass.Named(List.of(frame.getMethodName())));
    for (ParsedClass.Body body : type.bodies) {
      int borrow = start(body.code(), stretch.from());
      int wait = start(body.code(), frame.getLineNumber());
      if (borrow >= 0 && wait >= 0) {
        return after(body.code(), borrow, wait);
      }
    }
    return Cleanup.NONE;
  }

  /** The index of a line's first instruction, or -1. */
  private static int start(MethodNode method, int number) {
    for (AbstractInsnNode at : method.instructions) {
      if (at instanceof LineNumberNode line && line.line == number) {
        return method.instructions.indexOf(at);
      }
    }
    return -1;
  }

  private static Cleanup after(MethodNode method, int borrow, int wait) {
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      int start = method.instructions.indexOf(block.start);
      if (borrow < start
          && start <= wait
          && wait < method.instructions.indexOf(block.end)
          && from(block.handler).takeWhile(one -> !leaves(one)).anyMatch(Cleanups::givesBack)) {
        return Cleanup.ALWAYS;
      }
    }
    return from(method.instructions.get(wait)).anyMatch(Cleanups::givesBack)
        ? Cleanup.LATER
        : Cleanup.NONE;
  }

  private static Stream<AbstractInsnNode> from(AbstractInsnNode first) {
    return Stream.iterate(first, Objects::nonNull, AbstractInsnNode::getNext);
  }

  private static boolean leaves(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return opcode == Opcodes.ATHROW || (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN);
  }

  private static boolean givesBack(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call
        && (GIVES_BACK.matcher(call.name).matches()
            || DeclaredMethods.isRelease(LockNames.dotted(call.owner) + '.' + call.name));
  }
}
