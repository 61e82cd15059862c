package dev.holdup.instrument;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.StackMaps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts one of the JDK's methods into a woven template, in place of the call of {@link Bound#BODY}.
 * The method's own locals move up past any that the advice keeps meanwhile, and its returns jump to
 * the rest of the template. It takes expanded frames.
 */
final class Splice extends MethodVisitor {
  private static final String BOUND = Type.getInternalName(Bound.class);

  /**
   * Unused locals that enlarge an acquire's frame. The woven attempt is one call shallower than the
   * JDK's, so near a stack overflow an acquire could succeed where the release has no room to run.
   * They cost nothing once compiled.
   */
  private static final int HEADROOM = 32;

  /**
   * The visitor to feed the JDK's method to. It tracks the operand stack, at least up to the first
   * jump: the JVM drops the frames of classes that it does not verify.
   */
  final AnalyzerAdapter original;

  private final MethodNode template;
  private final Bindings bindings;
  private final String owner;
  private final Type result;
  private final int argumentCount;
  private final int argumentSlots;
  private final Label start = new Label();
  private final Label end = new Label();

  /** The template's locals where the body is: the receiver, the arguments and the advice's own. */
  private List<Object> around = List.of();

  private @Nullable AbstractInsnNode next;
  private boolean numbered;

  Splice(Class<?> type, String name, MethodNode template, Bindings bindings, MethodVisitor writer) {
    super(Opcodes.ASM9, writer);
    this.template = template;
    this.bindings = bindings;
    owner = Type.getInternalName(type);
    result = Type.getReturnType(template.desc);
    argumentCount = 1 + Type.getArgumentCount(template.desc);
    argumentSlots = Type.getArgumentsAndReturnSizes(template.desc) >> 2;
    original = new AnalyzerAdapter(owner, 0, name, template.desc, this);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    super.visitLabel(start);
    around = StackMaps.byValue(original.locals);
    template.instructions.resetLabels();
    next = template.instructions.getFirst();
    copyTemplate();
    // The template may end with a frame and the body begin with one.
    super.visitInsn(Opcodes.NOP);
  }

  /** Copies the template up to the body on the first call, and the rest on the second. */
  private void copyTemplate() {
    MethodVisitor writer = Objects.requireNonNull(mv);
    while (next != null) {
      AbstractInsnNode instruction = next;
      next = instruction.getNext();
      if (instruction instanceof FrameNode frame) {
        around = new ArrayList<>(frame.local);
        writeFrame(around, frame.stack.toArray());
      } else if (!(instruction instanceof MethodInsnNode call) || !call.owner.equals(BOUND)) {
        instruction.accept(writer);
      } else if (call.name.equals(Bound.BODY)) {
        return;
      } else {
        bindings.write(call.name, writer);
      }
    }
  }

  private void writeFrame(List<Object> locals, Object... stack) {
    Object[] types = locals.toArray();
    types[0] = owner;
    super.visitFrame(Opcodes.F_NEW, types.length, types, stack.length, stack);
  }

  /** The new slot of a method's local. The advice's own locals are ints, of one slot each. */
  private int moved(int slot) {
    return slot < argumentSlots ? slot : slot + around.size() - argumentCount;
  }

  @Override
  public void visitFrame(int type, int localCount, Object[] local, int stackCount, Object[] stack) {
    List<Object> locals = new ArrayList<>(Arrays.asList(local).subList(0, localCount));
    locals.addAll(argumentCount, around.subList(argumentCount, around.size()));
    super.visitFrame(type, locals.size(), locals.toArray(), stackCount, stack);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    super.visitVarInsn(opcode, moved(slot));
  }

  @Override
  public void visitIincInsn(int slot, int increment) {
    super.visitIincInsn(moved(slot), increment);
  }

  @Override
  public void visitLocalVariable(
      String name, String descriptor, String signature, Label from, Label to, int slot) {
    super.visitLocalVariable(name, descriptor, signature, from, to, moved(slot));
  }

  /** The advice counts as the method's first line. */
  @Override
  public void visitLineNumber(int line, Label label) {
    super.visitLineNumber(line, numbered ? label : start);
    numbered = true;
  }

  @Override
  public void visitInsn(int opcode) {
    if (!Flow.isReturn(opcode)) {
      super.visitInsn(opcode);
    } else if (original.stack == null || original.stack.size() == result.getSize()) {
      super.visitJumpInsn(Opcodes.GOTO, end);
    } else {
      throw new IllegalStateException("another agent has left values on a stack in " + owner);
    }
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    int locals = Math.max(moved(maxLocals), template.maxLocals);
    super.visitLabel(end);
    if (result.getSize() == 0) {
      writeFrame(around);
    } else {
      writeFrame(around, result.getSize() == 1 ? Opcodes.INTEGER : Opcodes.LONG);
    }
    copyTemplate();
    // After the method's own handlers, which come first.
    for (TryCatchBlockNode handler : template.tryCatchBlocks) {
      handler.accept(mv);
    }
    super.visitMaxs(
        Math.max(maxStack, template.maxStack + Bindings.MAX_STACK),
        locals + (template.name.equals(JdkHook.ACQUIRE.name()) ? HEADROOM : 0));
  }
}
