package dev.holdup.state.names;

import dev.holdup.base.config.Scope;
import dev.holdup.libraries.JdkCode;
import dev.holdup.state.site.CallStack;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out from the stack who called a lock, where no rewritten call site said so. */
final class Callers implements Function<Stream<StackFrame>, @Nullable Caller> {

  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

  private final Scope scope;

  Callers(Scope scope) {
    this.scope = scope;
  }

  @Nullable Caller find() {
    return WALKER.walk(this);
  }

  @Override
  public @Nullable Caller apply(Stream<StackFrame> stack) {
    Class<?> referrer = null;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      if (isPlumbing(type, frame)) {
        continue;
      }
      if (type.isHidden()) {
        referrer = referrer == null ? type.getNestHost() : referrer;
      } else if (referrer == null || isJdk(referrer) || !isJdk(type)) {
        return new Caller(whose(type), type, frame.toStackTraceElement(), frame.getByteCodeIndex());
      }
    }
    // A method reference that the JDK runs by itself, as an executor does.
    return referrer == null
        ? null
        : new Caller(
            whose(referrer),
            referrer,
            new StackTraceElement(referrer.getName(), "lambda", null, -1),
            -1);
  }

  private static boolean isPlumbing(Class<?> type, StackFrame frame) {
    String name = type.getName();
    return CallStack.isAgent(name)
        || type == Callers.class
        || type == Names.class
        || JdkCode.isLockMachinery(name)
        || name.startsWith("java.lang.invoke.")
        || name.startsWith("java.lang.reflect.")
        || name.startsWith("jdk.internal.reflect.")
        || (Semaphore.class.isAssignableFrom(type) && frame.getMethodName().equals("<init>"));
  }

  private static boolean isJdk(Class<?> type) {
    return JdkCode.isLoader(type.getClassLoader());
  }

  private Caller.Whose whose(Class<?> type) {
    if (isJdk(type)) {
      return Caller.Whose.JDK;
    }
    boolean own = type.getClassLoader() == Callers.class.getClassLoader();
    return own || !scope.covers(type.getName()) ? Caller.Whose.UNWATCHED : Caller.Whose.WATCHED;
  }
}
