package dev.holdup.instrument.edit;

import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.StackMaps;
import dev.holdup.instrument.sites.SiteReader;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Adds locals, guarded calls and code on every way out to one method, and keeps its frames right.
 *
 * <p>HotSpot compiles a method only if no exception can leave it, or reach a handler, with the
 * wrong monitors held, and C1 refuses a handler that can throw to itself. So a hook call has a
 * <em>guard</em>: a catch-any of its own, first in the table, which drops the throwable and jumps
 * back. The compilers then see the monitors paired as before, and the application never sees a
 * stack overflow in that hook. A catch empties the operand stack, so what is on it waits in scratch
 * locals. The method's own locals keep their slots.
 */
final class MethodEditor {
  static final List<Object> NOTHING = List.of();

  private static final String THROWABLE = "java/lang/Throwable";

  /** Something to do on every way out of the method. */
  interface Exit {
    /** A call that takes nothing from the operand stack and leaves nothing there. */
    Code call(boolean thrown);
  }

  final MethodNode method;
  final StackMaps maps;

  /** The first local that is free for scratch values. */
  final int scratch;

  private final Flow flow;
  private final int line;

  /** Runs before the method's own code, once the added locals are set to null and zero. */
  private final Code prologue;

  /** The guards' handlers, which go after all other code. */
  private final Code handlers = new Code();

  /**
   * The method must not have been changed yet.
   *
   * @param added the frame types of the new locals, which follow the method's own
   * @param wanted the instructions whose frames will be asked for
   */
  MethodEditor(
      ParsedClass type,
      MethodNode method,
      Flow flow,
      List<Object> added,
      Set<AbstractInsnNode> wanted) {
    this.method = method;
    this.flow = flow;
    line = SiteReader.firstLine(method.instructions.getFirst());
    maps = new StackMaps(type, method, flow, added, wanted);
    prologue = atLine();
    int slot = method.maxLocals;
    for (Type kind : StackMaps.kinds(added)) {
      prologue
          .op(kind.equals(Code.OBJECT) ? Opcodes.ACONST_NULL : Opcodes.LCONST_0)
          .store(kind, slot);
      slot += kind.getSize();
    }
    scratch = slot;
    method.maxLocals = slot;
  }

  void atEntry(Code code) {
    prologue.add(code);
  }

  /** Puts the prologue, the exits and the handlers in place. */
  void finish(List<Exit> exits) {
    if (!exits.isEmpty()) {
      prologue.add(leadToExits(exits));
    }
    method.instructions.insert(prologue.list);
    method.instructions.add(handlers.list);
  }

  /**
   * Leads every return, and every exception, to code after the method's own. Returns the label at
   * which the catch-all starts.
   */
  private LabelNode leadToExits(List<Exit> exits) {
    Type result = Type.getReturnType(method.desc);
    List<Object> value = result.getSize() == 0 ? NOTHING : List.of(StackMaps.frameType(result));
    // Where the verifier infers types, two objects that meet make it load their classes.
    boolean shared = maps.framed() || result.getSort() < Type.ARRAY;
    LabelNode start = new LabelNode();
    LabelNode end = new LabelNode();
    Code after = new Code().add(end).add(atLine());
    LabelNode exit = null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (Flow.isReturn(instruction.getOpcode()) && flow.reaches(instruction)) {
        if (exit == null || !shared) {
          exit = new LabelNode();
          after.add(leave(exit, exits, value, instruction.getOpcode()));
        }
        Code jump = dropBelow(value, flow.before(instruction));
        method.instructions.insertBefore(
            instruction, jump.add(new JumpInsnNode(Opcodes.GOTO, exit)).list);
        method.instructions.remove(instruction);
      }
    }
    LabelNode thrown = new LabelNode();
    method.instructions.add(
        after.add(leave(thrown, exits, List.of(THROWABLE), Opcodes.ATHROW)).list);
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, thrown, null));
    return start;
  }

  private Code leave(LabelNode label, List<Exit> exits, List<Object> value, int opcode) {
    Code code = maps.target(label, NOTHING, NOTHING, value).add(spill(value));
    for (Exit exit : exits) {
      code.add(guard(exit.call(opcode == Opcodes.ATHROW), new Code(), NOTHING, value, NOTHING));
    }
    return code.reload(StackMaps.kinds(value), scratch).op(opcode);
  }

  /** A return may leave values under its result, but paths that meet must agree on the stack. */
  private Code dropBelow(List<Object> value, Frame<BasicValue> frame) {
    int extra = frame.getStackSize() - value.size();
    if (extra == 0) {
      return new Code();
    }
    Code code = spill(value);
    for (int i = extra - 1; i >= 0; i--) {
      code.op(frame.getStack(i).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
    }
    return code.reload(StackMaps.kinds(value), scratch);
  }

  /**
   * Runs the call, and if it throws, the fallback. Both must leave {@code result} as the whole
   * stack. An instruction must follow, as two frames cannot share one.
   */
  Code guard(
      Code call, Code fallback, List<Object> locals, List<Object> spilled, List<Object> result) {
    LabelNode start = new LabelNode();
    LabelNode end = new LabelNode();
    LabelNode handler = new LabelNode();
    method.tryCatchBlocks.add(0, new TryCatchBlockNode(start, end, handler, null));
    handlers
        .add(maps.target(handler, locals, spilled, List.of(THROWABLE)))
        .op(Opcodes.POP)
        .add(fallback)
        .add(new JumpInsnNode(Opcodes.GOTO, end));
    return new Code().add(start).add(call).add(maps.target(end, locals, spilled, result));
  }

  /** Moves the values from the top of the stack to the scratch locals. */
  Code spill(List<Object> values) {
    Type[] kinds = StackMaps.kinds(values);
    method.maxLocals = Math.max(method.maxLocals, scratch + Code.size(kinds));
    return new Code().spill(kinds, scratch);
  }

  /** Undoes {@link #spill}, and lets go of the objects. */
  Code reload(List<Object> values) {
    Type[] kinds = StackMaps.kinds(values);
    Code code = new Code().reload(kinds, scratch);
    int slot = scratch;
    for (Type kind : kinds) {
      if (kind.equals(Code.OBJECT)) {
        code.clear(slot);
      }
      slot += kind.getSize();
    }
    return code;
  }

  /** A thread that waits to enter a method stands at its first instruction, which needs a line. */
  private Code atLine() {
    LabelNode label = new LabelNode();
    return line < 0 ? new Code() : new Code().add(label).add(new LineNumberNode(line, label));
  }
}
