package dev.holdup.instrument.code;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Keeps a method's stack map frames right while locals and branches are added.
 *
 * <p>Computing frames would load classes. Instead the types at an instruction are carried forward
 * from the compiler's last frame, and every frame gains the same new locals, which the method sets
 * before anything else. Types are written as in {@link FrameNode}, one element a value.
 */
public final class StackMaps {
  public static final String OBJECT = "java/lang/Object";

  /** The types of the method's own locals and of the operand stack. */
  public record FrameTypes(List<Object> locals, List<Object> stack) {}

  private final Flow flow;
  private final int ownSlots;
  private final List<Object> added;
  private final boolean framed;
  private final IdentityHashMap<AbstractInsnNode, FrameTypes> states = new IdentityHashMap<>();

  /** Adds the locals to the method's frames. Its code must not have been changed yet. */
  public StackMaps(
      ParsedClass type,
      MethodNode method,
      Flow flow,
      List<Object> added,
      Set<AbstractInsnNode> wanted) {
    this.flow = flow;
    this.ownSlots = method.maxLocals;
    this.added = added;
    this.framed = type.majorVersion() >= Opcodes.V1_6 && hasItsFrames(method);
    AnalyzerAdapter types =
        new AnalyzerAdapter(type.name, method.access, method.name, method.desc, null);
    for (AbstractInsnNode instruction : method.instructions) {
      if (framed) {
        if (wanted.contains(instruction) && types.locals != null) {
          states.put(instruction, new FrameTypes(byValue(types.locals), byValue(types.stack)));
        }
        instruction.accept(types);
      }
      if (instruction instanceof FrameNode frame && frame.type == Opcodes.F_NEW) {
        frame.local = extended(frame.local, List.of());
      }
    }
  }

  /**
   * Whether the method has the frames that it needs. A method with subroutines has none, and a JVM
   * that does not verify drops them from its copy of the class.
   */
  private static boolean hasItsFrames(MethodNode method) {
    boolean branches = !method.tryCatchBlocks.isEmpty();
    boolean frames = false;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction.getOpcode() == Opcodes.JSR || instruction.getOpcode() == Opcodes.RET) {
        return false;
      }
      frames |= instruction instanceof FrameNode;
      branches |= Flow.isBranch(instruction.getOpcode());
    }
    return frames || !branches;
  }

  /** Whether the JVM checks this method against frames, rather than inferring its types. */
  public boolean framed() {
    return framed;
  }

  /** The types before one of the instructions that were wanted. */
  public FrameTypes before(AbstractInsnNode instruction) throws UnsupportedShape {
    FrameTypes state =
        framed ? states.get(instruction) : new FrameTypes(List.of(), stackKinds(instruction));
    if (state == null) {
      throw new UnsupportedShape("a frame is missing");
    }
    requireConstructed(state.locals());
    requireConstructed(state.stack());
    return state;
  }

  /** The verifier refuses a backward jump, which each guard has, while an object is unfinished. */
  private static void requireConstructed(List<Object> types) throws UnsupportedShape {
    for (Object type : types) {
      if (type instanceof Label || Opcodes.UNINITIALIZED_THIS.equals(type)) {
        throw new UnsupportedShape("it locks before an object is constructed");
      }
    }
  }

  private List<Object> stackKinds(AbstractInsnNode instruction) throws UnsupportedShape {
    Frame<BasicValue> frame = flow.before(instruction);
    List<Object> kinds = new ArrayList<>();
    for (int i = 0; i < frame.getStackSize(); i++) {
      Type type = frame.getStack(i).getType();
      if (type == null || type.getSort() == Type.VOID) {
        throw new UnsupportedShape("it locks with a return address on the stack");
      }
      kinds.add(frameType(type));
    }
    return kinds;
  }

  /** A jump target and its frame. The spilled values are in the locals after the added ones. */
  public Code target(
      LabelNode label, List<Object> locals, List<Object> spilled, List<Object> stack) {
    Code code = new Code().add(label);
    if (framed) {
      Object[] all = extended(locals, spilled).toArray();
      code.add(new FrameNode(Opcodes.F_NEW, all.length, all, stack.size(), stack.toArray()));
    }
    return code;
  }

  private List<Object> extended(List<Object> locals, List<Object> spilled) {
    List<Object> all = new ArrayList<>(locals);
    all.addAll(Collections.nCopies(ownSlots - Code.size(kinds(locals)), Opcodes.TOP));
    all.addAll(added);
    all.addAll(spilled);
    return all;
  }

  /** Converts {@link AnalyzerAdapter}'s types, where a long or a double has two, to a frame's. */
  public static List<Object> byValue(List<Object> slots) {
    List<Object> values = new ArrayList<>();
    for (int slot = 0; slot < slots.size(); slot += kind(slots.get(slot)).getSize()) {
      values.add(slots.get(slot));
    }
    return values;
  }

  /** Types that choose the right instructions to load and store these values. */
  public static Type[] kinds(List<Object> frameTypes) {
    Type[] kinds = new Type[frameTypes.size()];
    for (int i = 0; i < kinds.length; i++) {
      kinds[i] = kind(frameTypes.get(i));
    }
    return kinds;
  }

  private static Type kind(Object frameType) {
    if (Opcodes.INTEGER.equals(frameType)) {
      return Type.INT_TYPE;
    }
    if (Opcodes.LONG.equals(frameType)) {
      return Type.LONG_TYPE;
    }
    if (Opcodes.FLOAT.equals(frameType)) {
      return Type.FLOAT_TYPE;
    }
    return Opcodes.DOUBLE.equals(frameType) ? Type.DOUBLE_TYPE : Code.OBJECT;
  }

  public static Object frameType(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> type.getInternalName();
      case Type.LONG -> Opcodes.LONG;
      case Type.FLOAT -> Opcodes.FLOAT;
      case Type.DOUBLE -> Opcodes.DOUBLE;
      default -> Opcodes.INTEGER;
    };
  }
}
