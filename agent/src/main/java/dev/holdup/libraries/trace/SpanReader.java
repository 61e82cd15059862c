package dev.holdup.libraries.trace;

import dev.holdup.base.model.TraceContext;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads the current span from one copy of a tracing library.
 *
 * <p>The method handles refer to the application's classes. So the library's own class keeps them,
 * by way of a {@link ClassValue}, and the reader refers to them weakly: they last exactly as long
 * as the application's loader. What the class keeps has JDK types only, so it does not hold on to
 * the agent's loader either.
 */
final class SpanReader {
  /**
   * The JDK generates a class for a method handle at its 128th call. That must not happen inside a
   * hook.
   */
  private static final int REHEARSALS = 130;

  private static final int GETTERS = 3;
  private static final String NO_ID = "0000000000000000";

  private static final ClassValue<AtomicReference<MethodHandle[]>> KEPT =
      new ClassValue<>() {
        @Override
        protected AtomicReference<MethodHandle[]> computeValue(Class<?> api) {
          return new AtomicReference<>();
        }
      };

  private final TracingLibrary library;
  private final WeakReference<MethodHandle[]> handles;

  private SpanReader(TracingLibrary library, MethodHandle[] handles) {
    this.library = library;
    this.handles = new WeakReference<>(handles);
  }

  /**
   * Makes a reader, and runs all of its code here so that nothing is left to load or link.
   *
   * @param methods the calls that lead to the current span's context, each on the result of the one
   *     before; then that context's getters of trace id, span id and sampling decision
   * @param example any such context
   */
  static SpanReader link(
      TracingLibrary library, Class<?> api, List<MethodHandle> methods, Object example)
      throws Throwable {
    MethodHandle[] handles = new MethodHandle[methods.size()];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = methods.get(i).asType(MethodType.genericMethodType(1));
    }
    for (int i = 0; i < REHEARSALS; i++) {
      follow(handles);
      describe(handles, example);
    }
    Class.forName(TraceContext.class.getName());
    MethodHandle[] earlier = KEPT.get(api).compareAndExchange(null, handles);
    return new SpanReader(library, earlier == null ? handles : earlier);
  }

  TracingLibrary library() {
    return library;
  }

  boolean unloaded() {
    return handles.refersTo(null);
  }

  @Nullable TraceContext current() {
    MethodHandle[] methods = handles.get();
    try {
      Object context = methods == null ? null : follow(methods);
      return methods == null || context == null ? null : describe(methods, context);
    } catch (Throwable applicationsFault) {
      return null;
    }
  }

  private static @Nullable Object follow(MethodHandle[] methods) throws Throwable {
    Object value = methods;
    for (int i = 0; value != null && i < methods.length - GETTERS; i++) {
      value = call(methods[i], value);
    }
    return value;
  }

  private static @Nullable TraceContext describe(MethodHandle[] methods, Object context)
      throws Throwable {
    int first = methods.length - GETTERS;
    String traceId = (String) call(methods[first], context);
    String spanId = (String) call(methods[first + 1], context);
    boolean sampled = Boolean.TRUE.equals(call(methods[first + 2], context));
    if (NO_ID.equals(spanId)) {
      return null;
    }
    // Brave's trace ids may have 64 bits; W3C pads them on the left.
    boolean brief = traceId.length() == NO_ID.length();
    return new TraceContext(brief ? NO_ID.concat(traceId) : traceId, spanId, sampled);
  }

  private static Object call(MethodHandle method, Object receiver) throws Throwable {
    return (Object) method.invokeExact(receiver);
  }
}
