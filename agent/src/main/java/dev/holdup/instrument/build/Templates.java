package dev.holdup.instrument.build;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdup.base.model.Kind;
import dev.holdup.instrument.Bound;
import dev.holdup.instrument.JdkHook;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.subclass.ConstructorStrategy;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.member.MethodReturn;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Has Byte Buddy weave {@link JdkAdvice} around stand-ins for the JDK's methods, one for each hook
 * and signature. A stand-in's whole body is a call of {@link Bound#BODY}, so the result fits any
 * JDK.
 */
final class Templates {
  private record StandIn(JdkHook hook, MethodType signature) {}

  private Templates() {}

  static byte[] weave() {
    DynamicType.Builder<?> builder =
        new ByteBuddy(ClassFileVersion.JAVA_V17)
            .subclass(Object.class, ConstructorStrategy.Default.NO_CONSTRUCTORS)
            .name(JdkHook.TEMPLATES.replace(".class", "").replace('/', '.'));
    for (StandIn standIn : standIns().values()) {
      builder =
          builder
              .defineMethod(standIn.hook.name(), standIn.signature.returnType(), Visibility.PRIVATE)
              .withParameters(standIn.signature.parameterList())
              .intercept(body(standIn.signature.returnType()));
    }
    for (JdkHook hook : JdkHook.values()) {
      builder = builder.visit(Advice.to(advice(hook)).on(named(hook.name())));
    }
    return builder.make().getBytes();
  }

  /** Sorted, so that every build gives the same bytes. */
  private static Map<String, StandIn> standIns() {
    Map<String, StandIn> found = new TreeMap<>();
    for (Class<?> type : JdkHook.classes(EnumSet.allOf(Kind.class))) {
      for (Executable member :
          Stream.<Executable[]>of(type.getDeclaredMethods(), type.getDeclaredConstructors())
              .flatMap(Stream::of)
              .toList()) {
        JdkHook hook = JdkHook.of(type, member instanceof Method ? member.getName() : "<init>");
        if (hook != null) {
          Class<?> result = member instanceof Method method ? method.getReturnType() : void.class;
          MethodType signature = MethodType.methodType(result, member.getParameterTypes());
          found.put(hook.name() + signature, new StandIn(hook, signature));
        }
      }
    }
    return found;
  }

  private static Implementation body(Class<?> result) {
    Type type = Type.getType(result);
    return new Implementation.Simple(
        new StackManipulation.Simple(
            (code, context) -> {
              code.visitMethodInsn(
                  Opcodes.INVOKESTATIC,
                  Type.getInternalName(Bound.class),
                  Bound.BODY,
                  Type.getMethodDescriptor(type),
                  false);
              return new StackManipulation.Size(type.getSize(), type.getSize());
            }),
        MethodReturn.of(TypeDescription.ForLoadedType.of(result)));
  }

  private static Class<?> advice(JdkHook hook) {
    return switch (hook) {
      case ACQUIRE -> JdkAdvice.Acquire.class;
      case UNLOCK -> JdkAdvice.Unlock.class;
      case RELEASE -> JdkAdvice.ReleasePermits.class;
      case CREATE -> JdkAdvice.Create.class;
      case DRAIN -> JdkAdvice.Drain.class;
      case REDUCE -> JdkAdvice.Reduce.class;
      case AWAIT -> JdkAdvice.Await.class;
      case WAIT -> JdkAdvice.ObjectWait.class;
    };
  }
}
