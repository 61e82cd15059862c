package dev.holdup.instrument.code;

import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Locks;
import dev.holdup.hooks.Monitors;
import dev.holdup.hooks.Permits;
import dev.holdup.hooks.Probes;
import dev.holdup.hooks.Stamps;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A run of instructions under construction. */
public final class Code {
  public static final Type OBJECT = Type.getType(Object.class);

  // From the classes themselves, because the build renames them.
  public static final String HOOKS = Type.getInternalName(Hooks.class);
  public static final String MONITORS = Type.getInternalName(Monitors.class);
  public static final String LOCKS = Type.getInternalName(Locks.class);
  public static final String PERMITS = Type.getInternalName(Permits.class);

  public static final String PROBES = Type.getInternalName(Probes.class);
  public static final String STAMPS = Type.getInternalName(Stamps.class);

  public final InsnList list = new InsnList();

  public Code add(AbstractInsnNode instruction) {
    list.add(instruction);
    return this;
  }

  public Code add(Code more) {
    list.add(more.list);
    return this;
  }

  public Code op(int opcode) {
    return add(new InsnNode(opcode));
  }

  public Code load(Type type, int slot) {
    return add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), slot));
  }

  public Code store(Type type, int slot) {
    return add(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), slot));
  }

  /** Lets go of a local's object, which an interpreted frame would otherwise keep alive. */
  public Code clear(int slot) {
    return op(Opcodes.ACONST_NULL).store(OBJECT, slot);
  }

  /** Moves values from the top of the stack, the last type topmost, to locals from a slot on. */
  public Code spill(Type[] types, int from) {
    int slot = from + size(types);
    for (int i = types.length - 1; i >= 0; i--) {
      slot -= types[i].getSize();
      store(types[i], slot);
    }
    return this;
  }

  /** Undoes {@link #spill}. */
  public Code reload(Type[] types, int from) {
    int slot = from;
    for (Type type : types) {
      load(type, slot);
      slot += type.getSize();
    }
    return this;
  }

  public Code site(int id) {
    return add(id <= Short.MAX_VALUE ? new IntInsnNode(Opcodes.SIPUSH, id) : new LdcInsnNode(id));
  }

  public Code hook(String owner, String name, String descriptor) {
    return add(new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false));
  }

  public static int size(Type[] types) {
    int size = 0;
    for (Type type : types) {
      size += type.getSize();
    }
    return size;
  }
}
