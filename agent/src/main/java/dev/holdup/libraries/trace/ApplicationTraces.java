package dev.holdup.libraries.trace;

import dev.holdup.base.model.TraceContext;
import dev.holdup.base.model.TraceSource;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/**
 * The application's current span, from whichever copies of a tracing library it has loaded.
 *
 * <p>Three kinds of thread meet here. Those that load classes report the few class names by which a
 * library is recognised. The {@link TracerDiscovery}'s thread waits until the application has set
 * that library up, then links a {@link SpanReader} to it. Those in lock hooks only call finished
 * readers, so they load nothing and wait for nothing; with no tracing library they read one empty
 * array.
 */
public final class ApplicationTraces implements TraceSource, ClassFileTransformer, AutoCloseable {
  /**
   * Whether this thread is reading a span. A JDK type, so that no thread keeps the agent's loader
   * alive.
   */
  @SuppressWarnings("ThreadLocalUsage") // It must go with the agent at detach.
  private final ThreadLocal<boolean[]> reading = new ThreadLocal<>();

  private final TracerDiscovery discovery = TracerDiscovery.start();

  public ApplicationTraces() {
    // Loads the classes that transform uses, since a transformer must not load any.
    lookAt(new Class<?>[] {Object.class});
  }

  @Override
  public @Nullable TraceContext current() {
    SpanReader[] readers = discovery.readers();
    return readers.length == 0 ? null : firstOf(readers);
  }

  /**
   * Guards against re-entry: an application's context storage may take a lock, whose hook asks
   * again.
   */
  private @Nullable TraceContext firstOf(SpanReader[] readers) {
    boolean[] busy = reading.get();
    if (busy == null) {
      busy = new boolean[1];
      reading.set(busy);
    }
    if (busy[0]) {
      return null;
    }
    busy[0] = true;
    try {
      for (SpanReader reader : readers) {
        TraceContext span = reader.current();
        if (span != null) {
          return span;
        }
      }
      return null;
    } finally {
      busy[0] = false;
    }
  }

  /** Notes the classes that were loaded before this became a transformer. */
  public void lookAt(Class<?>[] loaded) {
    for (Class<?> type : loaded) {
      if (TracingLibrary.isApiOrGate(type.getName())) {
        discovery.sighted(type.getName(), type.getClassLoader());
      }
    }
  }

  /** Only notes a tracing library's classes as they load, and changes none. */
  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (redefined == null && internalName != null && TracingLibrary.isApiOrGate(internalName)) {
      discovery.sighted(internalName.replace('/', '.'), loader);
    }
    return null;
  }

  /** Ends the thread that links readers. */
  @Override
  public void close() {
    discovery.close();
  }
}
