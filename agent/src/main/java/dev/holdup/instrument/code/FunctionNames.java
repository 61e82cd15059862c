package dev.holdup.instrument.code;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Names a method as its author would, {@code Class.method}. A lambda or an anonymous class takes
 * the name of the method around it, since the compiler's counters change from build to build.
 */
public final class FunctionNames {
  private static final String JAVA_LAMBDA = "lambda$";
  private static final String KOTLIN_LAMBDA = "$lambda";
  private static final String SCALA_LAMBDA = "$anonfun$";

  private final Neighbours neighbours;

  public FunctionNames(Neighbours neighbours) {
    this.neighbours = neighbours;
  }

  public String of(ClassNode type, String method) {
    String owner = type.name;
    String name = method;
    ClassNode known = type;
    for (int depth = 0; depth < Neighbours.MAX_DEPTH; depth++) {
      if (known == null || known.outerClass == null || !isAnonymous(known)) {
        break;
      }
      owner = known.outerClass;
      name = known.outerMethod != null ? known.outerMethod : initializerOf(known);
      known = withoutCounters(owner).equals(owner) ? null : neighbours.whole(owner);
    }
    return withoutCounters(owner).replace('/', '.') + '.' + sourceName(owner, name);
  }

  private static boolean isAnonymous(ClassNode type) {
    for (InnerClassNode inner : type.innerClasses) {
      if (inner.name.equals(type.name) && inner.innerName == null) {
        return true;
      }
    }
    return type.name.contains("$$anon");
  }

  /**
   * The initializer that declares an anonymous class outside any method: the instance's if its
   * constructor takes the outer object, and else the static one.
   */
  private String initializerOf(ClassNode anonymous) {
    ClassNode whole = neighbours.whole(anonymous.name);
    if (whole != null) {
      for (MethodNode method : whole.methods) {
        if (method.name.equals("<init>") && method.desc.startsWith("(L" + whole.outerClass + ';')) {
          return "<init>";
        }
      }
    }
    return "<clinit>";
  }

  private String sourceName(String owner, String method) {
    String name = method;
    for (int depth = 0; depth < Neighbours.MAX_DEPTH && name.startsWith(JAVA_LAMBDA); depth++) {
      String enclosing = upToDollar(name, JAVA_LAMBDA.length());
      // Eclipse's compiler writes lambda$0, and javac 8 writes lambda$null$0 inside a lambda.
      if (!enclosing.equals("null") && !isNumber(enclosing)) {
        return enclosing.equals("static") ? "<clinit>" : constructorOr(enclosing);
      }
      String capturer = capturer(owner, name);
      name = capturer == null ? "lambda" : capturer;
    }
    if (name.startsWith(SCALA_LAMBDA)) {
      return constructorOr(upToDollar(name, SCALA_LAMBDA.length()));
    }
    int kotlin = name.indexOf(KOTLIN_LAMBDA);
    return kotlin > 0 ? constructorOr(name.substring(0, kotlin)) : withoutCounters(name);
  }

  private @Nullable String capturer(String owner, String lambda) {
    ClassNode type = neighbours.whole(owner);
    if (type == null) {
      return null;
    }
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof InvokeDynamicInsnNode dynamic
            && !method.name.equals("$deserializeLambda$")) {
          Handle target = lambdaTarget(dynamic);
          if (target != null && target.getName().equals(lambda)) {
            return method.name;
          }
        }
      }
    }
    return null;
  }

  /** The method behind a lambda or a method reference, or null for any other dynamic call. */
  public static @Nullable Handle lambdaTarget(InvokeDynamicInsnNode dynamic) {
    return dynamic.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
            && dynamic.bsmArgs.length > 1
            && dynamic.bsmArgs[1] instanceof Handle target
        ? target
        : null;
  }

  private static String constructorOr(String name) {
    return name.equals("new") || name.equals("_init_") ? "<init>" : name;
  }

  private static String upToDollar(String name, int from) {
    int end = name.indexOf('$', from + 1);
    return name.substring(from, end < 0 ? name.length() : end);
  }

  /** Drops endings such as {@code $1$2} and Scala's {@code $$anon$1}. */
  private static String withoutCounters(String name) {
    int scala = name.indexOf("$$anon");
    int last = name.lastIndexOf('$');
    if (scala > 0) {
      return name.substring(0, scala);
    }
    return last > 0 && isNumber(name.substring(last + 1))
        ? withoutCounters(name.substring(0, last))
        : name;
  }

  static boolean isNumber(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return !text.isEmpty();
  }
}
