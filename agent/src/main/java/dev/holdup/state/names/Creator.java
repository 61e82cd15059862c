package dev.holdup.state.names;

import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.known.Spring;
import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first code outside a library on the stack that made one of its pools, or first used it. That
 * names the pool, but only once a name is needed, because it takes reading a class file. What a
 * framework makes in a bean's factory method, with none of the application's code, has that bean's
 * name.
 */
public final class Creator {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  final WeakReference<Class<?>> type;
  final StackTraceElement frame;
  final StackTraceElement callee;
  final boolean made;
  @Nullable String bean;

  private Creator(StackFrame frame, StackFrame callee, boolean made) {
    this.type = new WeakReference<>(frame.getDeclaringClass());
    this.frame = frame.toStackTraceElement();
    this.callee = new StackTraceElement(callee.getClassName(), callee.getMethodName(), null, -1);
    this.made = made;
  }

  /** For a hook. Null if the stack has nothing but the JDK and the library itself. */
  public static @Nullable Creator find(
      Adapter adapter, Object instance, boolean made, @Nullable String bean) {
    return WALKER.walk(new Search(adapter, instance.getClass(), made, bean));
  }

  public String className() {
    return frame.getClassName();
  }

  /** Whether it is the agent's own code, or that of one of its libraries. */
  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  public boolean isAgent() {
    Class<?> its = type.get();
    return its != null && its.getClassLoader() == Creator.class.getClassLoader();
  }

  private record Search(Adapter adapter, Class<?> instance, boolean made, @Nullable String bean)
      implements Function<Stream<StackFrame>, @Nullable Creator> {
    @Override
    public @Nullable Creator apply(Stream<StackFrame> stack) {
      Creator nearest = null;
      StackFrame callee = null;
      for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
        StackFrame frame = frames.next();
        String name = frame.getClassName();
        if (callee != null && !JdkCode.isClass(name) && !isConstructor(frame)) {
          if (nearest != null && Spring.makesBeans(name)) {
            nearest.bean = bean;
            return nearest;
          } else if (!adapter.isSkippedInNames(name)) {
            return new Creator(frame, callee, made);
          } else if (nearest == null && !adapter.owns(name)) {
            nearest = new Creator(frame, callee, made);
          }
        }
        // The frames up to the hook's are the agent's.
        callee = callee != null || name.startsWith("java.lang.Holdup") ? frame : null;
      }
      return nearest;
    }

    private boolean isConstructor(StackFrame frame) {
      return made
          && frame.getMethodName().equals("<init>")
          && frame.getDeclaringClass().isAssignableFrom(instance);
    }
  }
}
