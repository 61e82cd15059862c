package dev.holdup.instrument.code;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Looks up the fields and accessors that a class uses, in the class files beside it. */
public final class Neighbours {
  /** Ends a walk through class files that name one another in a circle. */
  static final int MAX_DEPTH = 12;

  private final ParsedClass home;
  private final ClassFiles files;
  private final Map<String, @Nullable ClassNode> read = new HashMap<>();

  public Neighbours(ParsedClass home, ClassFiles files) {
    this.home = home;
    this.files = files;
  }

  /** The class with all its code, or null if its file is out of reach. */
  @Nullable ClassNode whole(String name) {
    if (!read.containsKey(name)) {
      read.put(name, parse(name.equals(home.name) ? home.bytes : files.named(name)));
    }
    return read.get(name);
  }

  private static @Nullable ClassNode parse(byte @Nullable [] bytes) {
    if (bytes == null) {
      return null;
    }
    try {
      ClassNode type = new ClassNode();
      new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      return type;
    } catch (RuntimeException e) {
      return null;
    }
  }

  /** The class that declares the field, or the instruction's owner if that cannot be told. */
  String declarer(FieldInsnNode field) {
    String declarer = declarer(field.owner, field, 0);
    return declarer == null ? field.owner : declarer;
  }

  private @Nullable String declarer(@Nullable String name, FieldInsnNode field, int depth) {
    if (name == null || name.equals("java/lang/Object") || depth > MAX_DEPTH) {
      return null;
    }
    ClassNode type = name.equals(home.name) ? home : whole(name);
    if (type == null) {
      return null;
    }
    if (field(type, field.name, field.desc) != null) {
      return name;
    }
    if (field.getOpcode() == Opcodes.GETSTATIC) {
      for (String implemented : type.interfaces) {
        String declarer = declarer(implemented, field, depth + 1);
        if (declarer != null) {
          return declarer;
        }
      }
    }
    return declarer(type.superName, field, depth + 1);
  }

  public static @Nullable FieldNode field(ClassNode type, String name, String descriptor) {
    for (FieldNode field : type.fields) {
      if (field.name.equals(name) && field.desc.equals(descriptor)) {
        return field;
      }
    }
    return null;
  }

  /** The field that the called method reads or writes, if it does nothing else. */
  @Nullable FieldInsnNode accessedBy(MethodInsnNode call) {
    ClassNode type = whole(call.owner);
    if (type == null) {
      return null;
    }
    FieldInsnNode accessed = null;
    for (MethodNode method : type.methods) {
      if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof FieldInsnNode field && accessed == null) {
            accessed = field;
          } else if (instruction.getOpcode() >= Opcodes.GETSTATIC) {
            return null;
          }
        }
      }
    }
    return accessed;
  }
}
