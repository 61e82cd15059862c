package dev.holdup.instrument.code;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** The values and the control flow of a method as it was read; later changes do not show here. */
public final class Flow extends Analyzer<BasicValue> {
  private final AbstractInsnNode[] code;
  private final IdentityHashMap<AbstractInsnNode, Integer> indexes;
  private final BitSet jumpedTo = new BitSet();
  private final BitSet fallsThrough = new BitSet();
  private final Map<Integer, List<AbstractInsnNode>> jumps = new HashMap<>();

  public Flow(String owner, MethodNode method, String created) throws UnsupportedShape {
    super(new Provenance(created));
    code = method.instructions.toArray();
    indexes = new IdentityHashMap<>(code.length);
    for (int i = 0; i < code.length; i++) {
      indexes.put(code[i], i);
    }
    try {
      analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new UnsupportedShape("its values cannot be followed");
    }
  }

  @Override
  protected void newControlFlowEdge(int from, int to) {
    if (to == from + 1) {
      fallsThrough.set(from);
      return;
    }
    jumpedTo.set(to);
    List<AbstractInsnNode> targets = jumps.get(from);
    if (targets == null) {
      targets = new ArrayList<>(1);
      jumps.put(from, targets);
    }
    if (!targets.contains(code[to])) {
      targets.add(code[to]);
    }
  }

  /**
   * Skips edges that add nothing: a handler sees only the locals, and they change only at a label,
   * a store or a subroutine.
   */
  @Override
  protected boolean newControlFlowExceptionEdge(int from, TryCatchBlockNode handler) {
    int opcode = code[from].getOpcode();
    return code[from] instanceof LabelNode
        || (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE)
        || code[from - 1].getOpcode() == Opcodes.JSR;
  }

  public boolean reaches(AbstractInsnNode instruction) {
    return before(instruction) != null;
  }

  public Frame<BasicValue> before(AbstractInsnNode instruction) {
    return getFrames()[index(instruction)];
  }

  /** An operand of the instruction, counted from the top of the stack. */
  public BasicValue operand(AbstractInsnNode instruction, int depth) {
    Frame<BasicValue> frame = before(instruction);
    return frame.getStack(frame.getStackSize() - 1 - depth);
  }

  /** The object that an instance method is called on. */
  public BasicValue receiver(MethodInsnNode call) {
    return operand(call, Type.getArgumentCount(call.desc));
  }

  /** The instruction that always runs just before the given one, or null if there is none. */
  public @Nullable AbstractInsnNode previous(AbstractInsnNode instruction) {
    for (int at = index(instruction); at > 0 && !jumpedTo.get(at); at--) {
      if (code[at - 1].getOpcode() >= 0) {
        return code[at - 1];
      }
    }
    return null;
  }

  /** Where control goes when the instruction completes. */
  public List<AbstractInsnNode> successors(AbstractInsnNode instruction) {
    int at = index(instruction);
    List<AbstractInsnNode> all = new ArrayList<>(jumps.getOrDefault(at, List.of()));
    if (fallsThrough.get(at)) {
      all.add(code[at + 1]);
    }
    return all;
  }

  /** The handlers that an exception here can reach: those up to the first that catches all. */
  public List<AbstractInsnNode> handlers(AbstractInsnNode instruction) {
    @Nullable List<TryCatchBlockNode> covering = getHandlers(index(instruction));
    if (covering == null || !canThrow(instruction.getOpcode())) {
      return List.of();
    }
    List<AbstractInsnNode> handlers = new ArrayList<>();
    for (TryCatchBlockNode block : covering) {
      handlers.add(block.handler);
      if (catchesAll(block)) {
        break;
      }
    }
    return handlers;
  }

  /** Whether no exception here can leave the method without passing one of its handlers. */
  public boolean isCaught(AbstractInsnNode instruction) {
    @Nullable List<TryCatchBlockNode> covering = getHandlers(index(instruction));
    for (TryCatchBlockNode block : covering == null ? List.<TryCatchBlockNode>of() : covering) {
      if (catchesAll(block)) {
        return true;
      }
    }
    return false;
  }

  private static boolean catchesAll(TryCatchBlockNode block) {
    return block.type == null || block.type.equals("java/lang/Throwable");
  }

  /**
   * Whether an opcode can throw, by HotSpot's rule for pairing monitors: returns and exits cannot.
   */
  private static boolean canThrow(int opcode) {
    return switch (opcode) {
      case Opcodes.LDC, Opcodes.IDIV, Opcodes.LDIV, Opcodes.IREM, Opcodes.LREM -> true;
      case Opcodes.MONITOREXIT, Opcodes.IFNULL, Opcodes.IFNONNULL -> false;
      default ->
          opcode >= Opcodes.GETSTATIC
              || (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
              || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE);
    };
  }

  public static boolean isBranch(int opcode) {
    return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.LOOKUPSWITCH)
        || opcode == Opcodes.IFNULL
        || opcode == Opcodes.IFNONNULL;
  }

  public static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  private int index(AbstractInsnNode instruction) {
    return Objects.requireNonNull(indexes.get(instruction));
  }
}
