package dev.holdup.instrument.edit;

import static org.objectweb.asm.Type.LONG_TYPE;

import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.ParsedClass.MethodBody;
import dev.holdup.instrument.code.StackMaps;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.adapter.Adapters.Numbered;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Probe.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Puts probes into one method. The receiver and each probe's argument are copied to new locals at
 * the entry, since the method may reuse its own.
 */
public final class ProbeHooks implements MethodEditor.Exit {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String BEFORE = "(I" + OBJECT + OBJECT + OBJECT + ")Z";
  private static final String AFTER = "(ZI" + OBJECT + OBJECT + OBJECT + "Ljava/lang/Throwable;)V";

  /** Local slots for each probe: its argument, and a long for whether it has begun an attempt. */
  private static final int SLOTS = 3;

  private final ParsedClass type;
  private final MethodNode method;
  private final List<Numbered> probes;
  private final int self;
  private int scratch;

  public ProbeHooks(ParsedClass type, MethodBody body, List<Numbered> probes) {
    this.type = type;
    this.method = body.code();
    this.probes = probes;
    this.self = method.maxLocals;
  }

  /** Whether the probe belongs in this method. */
  public static boolean fits(ParsedClass type, MethodBody body, Numbered one) {
    Probe probe = one.probe();
    MethodNode method = body.code();
    if (body.offsets().isEmpty()
        || (method.access & Opcodes.ACC_BRIDGE) != 0
        || !probe.isFor(method.name)
        || !method.desc.startsWith(probe.parameters())
        || (method.name.startsWith("<") && probe.position() != Position.EXIT)) {
      return false;
    }
    if (probe.position() == Position.CALL) {
      return !calls(method, probe).isEmpty();
    }
    boolean nests =
        probe.position() == Position.AROUND
            && one.adapter() instanceof PoolAdapter pool
            && pool.has(Quirk.NESTS_ATTEMPTS);
    boolean chosen = !probe.parameters().equals("(");
    return chosen
        || nests
        || probe.purpose() == Probe.Purpose.RESIZE
        || !callsAnOverload(type, method);
  }

  private static List<MethodInsnNode> calls(MethodNode method, Probe probe) {
    List<MethodInsnNode> found = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && KnownLibraries.startsWithAny(original(call), probe.calls())) {
        found.add(call);
      }
    }
    return found;
  }

  private static String original(MethodInsnNode call) {
    return call.owner.equals(Code.MONITORS) && call.name.equals("timedWait")
        ? "wait(J)V"
        : call.name + call.desc;
  }

  private static boolean callsAnOverload(ParsedClass type, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && call.owner.equals(type.name)
          && call.name.equals(method.name)
          && !call.desc.equals(method.desc)) {
        return true;
      }
    }
    return false;
  }

  public void insert() throws UnsupportedShape {
    method.maxStack += 7;
    if (method.name.equals("<init>")) {
      insertInConstructor();
      return;
    }
    List<Object> added = new ArrayList<>(List.of(StackMaps.OBJECT));
    boolean exits = false;
    for (Numbered one : probes) {
      added.addAll(List.of(StackMaps.OBJECT, Opcodes.LONG));
      exits |= one.probe().position() != Position.ENTRY && one.probe().position() != Position.CALL;
    }
    AbstractInsnNode first = method.instructions.getFirst();
    Flow flow = new Flow(type.name, method, LockCalls.SEMAPHORE);
    MethodEditor editor = new MethodEditor(type, method, flow, added, Set.of(first));
    scratch = editor.scratch;
    if (!isStatic()) {
      editor.atEntry(new Code().load(Code.OBJECT, 0).store(Code.OBJECT, self));
    }
    for (int i = 0; i < probes.size(); i++) {
      insert(editor, editor.maps.before(first).locals(), i);
    }
    editor.finish(exits ? List.of(this) : List.of());
  }

  private boolean isStatic() {
    return (method.access & Opcodes.ACC_STATIC) != 0;
  }

  /**
   * Inserts the probes before each return. A constructor cannot have a guard, but its own calls
   * need more stack than the hook, so an overflow would have come earlier.
   */
  private void insertInConstructor() {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      for (int i = 0; instruction.getOpcode() == Opcodes.RETURN && i < probes.size(); i++) {
        Code code = new Code().op(Opcodes.ICONST_1).site(probes.get(i).id()).load(Code.OBJECT, 0);
        code.op(Opcodes.ACONST_NULL).op(Opcodes.ACONST_NULL).op(Opcodes.ACONST_NULL);
        method.instructions.insertBefore(instruction, code.hook(Code.PROBES, "after", AFTER).list);
      }
    }
  }

  private int argument(int index) {
    return self + 1 + index * SLOTS;
  }

  private Code operands(int index) {
    return new Code()
        .site(probes.get(index).id())
        .load(Code.OBJECT, self)
        .load(Code.OBJECT, argument(index));
  }

  private void insert(MethodEditor editor, List<Object> locals, int index) {
    Probe probe = probes.get(index).probe();
    if (isStatic()) {
      probes.get(index).adapter().hookedStaticMethod();
    }
    if (probe.argument() != Probe.NO_ARGUMENT) {
      editor.atEntry(parameter(probe).store(Code.OBJECT, argument(index)));
    }
    if (probe.position() == Position.ENTRY || probe.position() == Position.AROUND) {
      Code call =
          operands(index)
              .op(Opcodes.ACONST_NULL)
              .hook(Code.PROBES, "before", BEFORE)
              .op(Opcodes.I2L);
      Code guarded =
          editor.guard(
              call,
              new Code().op(Opcodes.LCONST_0),
              locals,
              MethodEditor.NOTHING,
              List.of(Opcodes.LONG));
      editor.atEntry(guarded.store(LONG_TYPE, argument(index) + 1));
    }
    for (MethodInsnNode call : calls(method, probe)) {
      Type[] arguments = Type.getArgumentTypes(call.desc);
      Code code = new Code().spill(arguments, scratch).add(operands(index));
      code.add(timeout(call, arguments));
      code.hook(Code.PROBES, "before", BEFORE).op(Opcodes.POP).reload(arguments, scratch);
      method.instructions.insertBefore(call, code.list);
      method.maxLocals = Math.max(method.maxLocals, scratch + Code.size(arguments));
    }
  }

  /** Loads a call's timeout from its spilled arguments: the last long, or else the first. */
  private Code timeout(MethodInsnNode call, Type[] arguments) {
    // A hook that stands in for Object.wait takes the monitor first.
    int first = call.getOpcode() == Opcodes.INVOKESTATIC ? 1 : 0;
    Code found = new Code().op(Opcodes.ACONST_NULL);
    int slot = scratch;
    for (int i = 0; i < arguments.length; i++) {
      if (i == first || (i > first && arguments[i].getSort() == Type.LONG)) {
        found = boxed(arguments[i], slot);
      }
      slot += arguments[i].getSize();
    }
    return found;
  }

  private Code parameter(Probe probe) {
    Type[] types = Type.getArgumentTypes(method.desc);
    int index = probe.argument() == Probe.LENT_ARGUMENT ? lent(types) : probe.argument();
    int slot = isStatic() ? 0 : 1;
    for (int i = 0; i < Math.min(index, types.length); i++) {
      slot += types[i].getSize();
    }
    return index < types.length ? boxed(types[index], slot) : boxed(Type.VOID_TYPE, 0);
  }

  /** The index of the {@link Probe#LENT_ARGUMENT}, or the parameter count if none is an object. */
  private int lent(Type[] types) {
    int first = types.length;
    for (int i = 0; i < types.length; i++) {
      if (types[i].getSort() >= Type.ARRAY) {
        first = Math.min(first, i);
        for (MethodBody other : type.bodies) {
          if (Type.getReturnType(other.code().desc).equals(types[i])) {
            return i;
          }
        }
      }
    }
    return first;
  }

  /** Loads a local as an object. A boolean or a long is boxed; other primitives become true. */
  private static Code boxed(Type kind, int slot) {
    if (kind.getSort() >= Type.ARRAY) {
      return new Code().load(Code.OBJECT, slot);
    } else if (kind.getSort() == Type.BOOLEAN) {
      return new Code()
          .load(kind, slot)
          .hook("java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;");
    } else if (kind.getSort() == Type.LONG) {
      return new Code().load(kind, slot).hook("java/lang/Long", "valueOf", "(J)Ljava/lang/Long;");
    }
    return new Code()
        .add(
            new FieldInsnNode(
                Opcodes.GETSTATIC, "java/lang/Boolean", "TRUE", "Ljava/lang/Boolean;"));
  }

  @Override
  public Code call(boolean thrown) {
    Code code = new Code().op(Opcodes.NOP);
    for (int i = 0; i < probes.size(); i++) {
      Position position = probes.get(i).probe().position();
      if (position == Position.AROUND) {
        code.load(LONG_TYPE, argument(i) + 1).op(Opcodes.L2I);
      } else if (position == Position.EXIT || (position == Position.THROW && thrown)) {
        code.op(Opcodes.ICONST_1);
      } else {
        continue;
      }
      code.add(operands(i));
      if (thrown) {
        code.op(Opcodes.ACONST_NULL).load(Code.OBJECT, scratch);
      } else {
        code.add(boxed(Type.getReturnType(method.desc), scratch)).op(Opcodes.ACONST_NULL);
      }
      code.hook(Code.PROBES, "after", AFTER);
    }
    return code;
  }
}
