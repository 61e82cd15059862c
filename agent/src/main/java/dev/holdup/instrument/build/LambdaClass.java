package dev.holdup.instrument.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V17;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The class that {@code LambdaMetafactory} would make for one call site. The JVM would generate it
 * on first use, at five times the cost of loading it, and the agent runs most of its code only
 * seldom.
 */
final class LambdaClass {
  private static final Type OBJECT = Type.getType(Object.class);

  private final Type self;
  private final InvokeDynamicInsnNode call;
  private final Type[] captured;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

  private LambdaClass(String name, InvokeDynamicInsnNode call) {
    self = Type.getObjectType(name);
    this.call = call;
    captured = Type.getArgumentTypes(call.desc);
  }

  /** Replaces the lambdas in these classes, and returns their own classes' files by name. */
  static Map<String, byte[]> replaceAll(Map<String, ClassNode> classes) {
    Map<String, byte[]> made = new HashMap<>();
    for (ClassNode type : classes.values()) {
      ClassNode host = type.nestHostClass == null ? type : classes.get(type.nestHostClass);
      int count = 0;
      for (MethodNode method : type.methods) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (instruction instanceof InvokeDynamicInsnNode call && fits(type, call)) {
            String name = type.name + "$Lambda" + ++count;
            LambdaClass lambda = new LambdaClass(name, call);
            Objects.requireNonNull(host).visitNestMember(name);
            method.instructions.set(call, lambda.creation());
            made.put(name, lambda.bytes(host.name));
          }
        }
      }
    }
    return made;
  }

  /** Whether to replace a lambda. A serializable or bridged one has another factory, and stays. */
  private static boolean fits(ClassNode type, InvokeDynamicInsnNode call) {
    return (type.version & 0xFFFF) >= V17 && call.bsm.getName().equals("metafactory");
  }

  /** The static call that replaces the {@code invokedynamic}. */
  private MethodInsnNode creation() {
    return new MethodInsnNode(INVOKESTATIC, self.getInternalName(), "create$", call.desc, false);
  }

  /** Writes the class, as a nest mate so that it may call the lambda's private method. */
  private byte[] bytes(String nestHost) {
    String[] implemented = {Type.getReturnType(call.desc).getInternalName()};
    writer.visit(
        V17,
        ACC_FINAL | ACC_SYNTHETIC,
        self.getInternalName(),
        null,
        "java/lang/Object",
        implemented);
    writer.visitNestHost(nestHost);
    Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
    writeConstructor(constructor);
    GeneratorAdapter create = method(ACC_STATIC, new Method(creation().name, call.desc));
    create.newInstance(self);
    create.dup();
    create.loadArgs();
    create.invokeConstructor(self, constructor);
    end(create);
    writeMethod((Type) call.bsmArgs[0], (Handle) call.bsmArgs[1], (Type) call.bsmArgs[2]);
    return writer.toByteArray();
  }

  private void writeConstructor(Method constructor) {
    GeneratorAdapter code = method(ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    for (int i = 0; i < captured.length; i++) {
      writer.visitField(ACC_PRIVATE | ACC_FINAL, "$" + i, captured[i].getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "$" + i, captured[i]);
    }
    end(code);
  }

  /**
   * Writes the interface's method, which calls the lambda's code.
   *
   * @param erased the method's erased type
   * @param exact its type at this call site
   */
  private void writeMethod(Type erased, Handle target, Type exact) {
    GeneratorAdapter code = method(ACC_PUBLIC, new Method(call.name, erased.getDescriptor()));
    Type owner = Type.getObjectType(target.getOwner());
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    Type result = Type.getReturnType(target.getDesc());
    int opcode = INVOKESTATIC;
    if (target.getTag() == H_NEWINVOKESPECIAL) {
      opcode = INVOKESPECIAL;
      result = owner;
      code.newInstance(owner);
      code.dup();
    } else if (target.getTag() != H_INVOKESTATIC) {
      opcode = target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
      wanted.add(0, owner);
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "$" + i, captured[i]);
    }
    for (int i = 0; i < erased.getArgumentCount(); i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], exact.getArgumentTypes()[i]);
      convert(code, exact.getArgumentTypes()[i], wanted.get(captured.length + i));
    }
    code.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    if (erased.getReturnType().getSort() != Type.VOID) {
      convert(code, result, exact.getReturnType());
    }
    end(code);
  }

  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    }
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else {
      code.checkCast(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }

  private GeneratorAdapter method(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, writer);
  }

  private static void end(GeneratorAdapter code) {
    code.returnValue();
    code.endMethod();
  }
}
