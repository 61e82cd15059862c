package dev.holdup.libraries.trace;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known about each tracing library, in the order in which they are asked. Micrometer
 * Tracing needs no entry: its bridges keep the current span in OpenTelemetry or in Brave.
 */
enum TracingLibrary {
  OPENTELEMETRY_AGENT(otel() + "javaagent.shaded." + otel()),
  OPENTELEMETRY(otel()),
  BRAVE("brave.", "Tracing", "propagation.CurrentTraceContext", "Tracing") {
    @Override
    @Nullable SpanReader link(Class<?> api) throws Throwable {
      Class<?> scopes = beside(api, "propagation.CurrentTraceContext");
      Class<?> context = beside(api, "propagation.TraceContext");
      if (api.getMethod("current").invoke(null) == null) {
        return null;
      }
      Object builder = context.getMethod("newBuilder").invoke(null);
      builder.getClass().getMethod("traceId", long.class).invoke(builder, 1L);
      builder.getClass().getMethod("spanId", long.class).invoke(builder, 1L);
      return SpanReader.link(
          this,
          api,
          List.of(
              start(api, "current"),
              getter(api, "currentTraceContext", scopes),
              getter(scopes, "get", context),
              getter(context, "traceIdString", String.class),
              getter(context, "spanIdString", String.class),
              getter(context, "sampled", Boolean.class)),
          builder.getClass().getMethod("build").invoke(builder));
    }
  };

  private static final Set<String> APIS_AND_GATES = apisAndGates();

  private final String prefix;

  /** The class whose static method gives the current span. There is one reader for each copy. */
  final String api;

  /** A public class through which the loader of {@link #gate} is found without loading that. */
  final String gateNeighbour;

  /**
   * The class that the application must have initialised before the agent may ask for a span.
   * Initialising OpenTelemetry's fixes its context storage, so the application could no longer add
   * the wrappers that put trace ids in its logs.
   */
  final String gate;

  TracingLibrary(String prefix) {
    this(prefix, "api.trace.Span", "context.Context", "context.LazyStorage");
  }

  TracingLibrary(String prefix, String api, String gateNeighbour, String gate) {
    this.prefix = prefix;
    this.api = prefix + api;
    this.gateNeighbour = prefix + gateNeighbour;
    this.gate = prefix + gate;
  }

  /** Whether a class, by its binary or internal name, is some library's API or gate. */
  static boolean isApiOrGate(String name) {
    return (name.startsWith("io") || name.startsWith("brave")) && APIS_AND_GATES.contains(name);
  }

  /** A reader for this copy of the API, or null if the application has yet to set it up. */
  @Nullable SpanReader link(Class<?> api) throws Throwable {
    Class<?> context = beside(api, "api.trace.SpanContext");
    return SpanReader.link(
        this,
        api,
        List.of(
            start(api, "current"),
            getter(api, "getSpanContext", context),
            getter(context, "getTraceId", String.class),
            getter(context, "getSpanId", String.class),
            getter(context, "isSampled", boolean.class)),
        context.getMethod("getInvalid").invoke(null));
  }

  Class<?> beside(Class<?> api, String name) throws ClassNotFoundException {
    return Class.forName(prefix + name, false, api.getClassLoader());
  }

  static MethodHandle start(Class<?> type, String name) throws ReflectiveOperationException {
    MethodHandle method = MethodHandles.publicLookup().findStatic(type, name, methodType(type));
    return MethodHandles.dropArguments(method, 0, Object.class);
  }

  static MethodHandle getter(Class<?> type, String name, Class<?> result)
      throws ReflectiveOperationException {
    return MethodHandles.publicLookup().findVirtual(type, name, methodType(result));
  }

  /**
   * OpenTelemetry's package, in pieces: the build would rename a literal to the agent's own copy.
   */
  private static String otel() {
    return String.join(".", "io", "opentelemetry", "");
  }

  private static Set<String> apisAndGates() {
    Set<String> names = new HashSet<>();
    for (TracingLibrary library : values()) {
      for (String name : List.of(library.api, library.gate)) {
        names.add(name);
        names.add(name.replace('.', '/'));
      }
    }
    return names;
  }
}
