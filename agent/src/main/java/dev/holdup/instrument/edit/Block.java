package dev.holdup.instrument.edit;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.UnsupportedShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A {@code monitorenter} and the {@code monitorexit}s that end it.
 *
 * <p>Compilers lay blocks out in many ways, so the pairs come from dataflow: every path to an
 * instruction must have the same innermost open block. HotSpot asks the same before it compiles a
 * method. It also asks that each exit's operand is provably the entry's, and forgets which values
 * are copies of one another wherever paths meet. So only a monitor that is kept in one local will
 * do.
 */
@SuppressWarnings("ReferenceEquality") // Blocks are identities.
final class Block {
  final AbstractInsnNode enter;
  final List<AbstractInsnNode> exits = new ArrayList<>();

  /** One for an outermost block. */
  final int depth;

  /** Where the code that takes the monitor starts, with its object on top of the stack. */
  AbstractInsnNode start;

  /** The local that the monitor is kept in. */
  int local;

  private final @Nullable Block outer;

  private Block(AbstractInsnNode enter, @Nullable Block outer) {
    this.enter = enter;
    this.start = enter;
    this.outer = outer;
    this.depth = outer == null ? 0 : outer.depth + 1;
  }

  static List<Block> in(MethodNode method, Flow flow) throws UnsupportedShape {
    List<Block> blocks = new ArrayList<>();
    if (!hasMonitorInstruction(method)) {
      return blocks;
    }
    IdentityHashMap<AbstractInsnNode, Block> open = new IdentityHashMap<>();
    Deque<AbstractInsnNode> pending = new ArrayDeque<>();
    AbstractInsnNode first = method.instructions.getFirst();
    new Block(first, null).flowTo(List.of(first), open, pending);
    while (!pending.isEmpty()) {
      AbstractInsnNode instruction = pending.pop();
      Block block = Objects.requireNonNull(open.get(instruction));
      block.flowTo(flow.handlers(instruction), open, pending);
      if (instruction.getOpcode() == Opcodes.MONITORENTER) {
        block = new Block(instruction, block);
        block.findLocal(flow);
        blocks.add(block);
      } else if (instruction.getOpcode() == Opcodes.MONITOREXIT) {
        if (block.outer == null) {
          throw new UnsupportedShape("it exits a monitor that it did not enter");
        }
        if (!(flow.previous(instruction) instanceof VarInsnNode load
            && load.getOpcode() == Opcodes.ALOAD
            && load.var == block.local)) {
          throw new UnsupportedShape("it exits a monitor by way of another local");
        }
        block.exits.add(instruction);
        block = block.outer;
      } else if (Flow.isReturn(instruction.getOpcode()) && block.outer != null) {
        throw new UnsupportedShape("it returns with a monitor held");
      }
      block.flowTo(flow.successors(instruction), open, pending);
    }
    return blocks;
  }

  private static boolean hasMonitorInstruction(MethodNode method) {
    for (AbstractInsnNode at = method.instructions.getFirst(); at != null; at = at.getNext()) {
      if (at.getOpcode() == Opcodes.MONITORENTER || at.getOpcode() == Opcodes.MONITOREXIT) {
        return true;
      }
    }
    return false;
  }

  /** Compilers write either {@code aload n} or {@code dup, astore n} before the entry. */
  private void findLocal(Flow flow) throws UnsupportedShape {
    if (flow.previous(enter) instanceof VarInsnNode access) {
      local = access.var;
      if (access.getOpcode() == Opcodes.ALOAD) {
        return;
      }
      AbstractInsnNode copy = flow.previous(access);
      if (copy != null && copy.getOpcode() == Opcodes.DUP) {
        start = copy;
        return;
      }
    }
    throw new UnsupportedShape("it keeps a monitor in no local");
  }

  private void flowTo(
      List<AbstractInsnNode> targets,
      IdentityHashMap<AbstractInsnNode, Block> open,
      Deque<AbstractInsnNode> pending)
      throws UnsupportedShape {
    for (AbstractInsnNode target : targets) {
      Block known = open.put(target, this);
      if (known == null) {
        pending.push(target);
      } else if (known != this) {
        throw new UnsupportedShape("paths that hold different monitors meet");
      }
    }
  }
}
