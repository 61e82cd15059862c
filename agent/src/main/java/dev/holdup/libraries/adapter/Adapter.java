package dev.holdup.libraries.adapter;

import static dev.holdup.libraries.Fields.UNSAFE;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.Fields;
import dev.holdup.libraries.KnownLibraries;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Watches one library or one declared pool, for as long as the agent is attached. */
public abstract class Adapter {

  /** The library's name in log messages. */
  public final String title;

  /** The kind that the options must ask for; null if it is always wanted. */
  final @Nullable Kind kind;

  public final List<Probe> probes;

  private final List<String> own;
  private final AtomicReference<@Nullable String> problem = new AtomicReference<>();

  /**
   * Creates an adapter.
   *
   * @param own the name prefixes of the classes that its pools or executors are made of
   */
  protected Adapter(String title, @Nullable Kind kind, List<String> own, Probe... probes) {
    this.kind = kind;
    this.title = title;
    this.own = own;
    this.probes = List.of(probes);
  }

  /** The name that its library has for this instance, if it has one. */
  public @Nullable String name(Object instance) {
    return null;
  }

  /** Whether the objects of this class are its pools, or its executors. */
  public boolean describes(Class<?> type) {
    for (Probe probe : probes) {
      if (probe.purpose() == Probe.Purpose.CREATE && isA(type, probe.className())) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether an object that it {@link #describes} was made without a constructor, as a proxy or a
   * mock is, so that all the library's reference fields are null. If the library's class has only
   * primitive fields, every subclass counts as blank.
   */
  public final boolean isBlank(Object instance) {
    Class<?> base = instance.getClass();
    while (base.getSuperclass() != null && describes(base.getSuperclass())) {
      base = base.getSuperclass();
    }
    List<Field> fields = Fields.references(base);
    for (Field field : fields) {
      if (UNSAFE.getReference(instance, UNSAFE.objectFieldOffset(field)) != null) {
        return false;
      }
    }
    return !fields.isEmpty() || base != instance.getClass();
  }

  public static boolean isA(@Nullable Class<?> type, String className) {
    return type != null
        && (type.getName().equals(className) || isA(type.getSuperclass(), className));
  }

  /** Whether a class, or a lock with this name, is one of its parts. */
  public boolean owns(String name) {
    return KnownLibraries.startsWithAny(name, own);
  }

  /** Whether to skip this class's frames when naming an instance after the code that created it. */
  public boolean isSkippedInNames(String className) {
    return owns(className)
        || KnownLibraries.actsForCaller(className)
        // Its builders make the clients of any number of callers.
        || className.startsWith("org.springframework.boot.");
  }

  /** Notes that a probe was put into a static method, and so will be given no instance. */
  public void hookedStaticMethod() {}

  /**
   * Handles an object that could not be read, and that the caller skips. Stops watching the library
   * only if one of its own classes lacks the member, which means an unknown version.
   */
  public final void cannotRead(UnknownShape failure) {
    // The first two levels of its package, such as com.zaxxer.
    String hooked = probes.get(0).className();
    String library = hooked.substring(0, hooked.indexOf('.', hooked.indexOf('.') + 1) + 1);
    for (Class<?> at = failure.lacking; at != null; at = at.getSuperclass()) {
      if (at.getName().startsWith(library)) {
        disable(failure.getMessage());
      }
    }
  }

  /**
   * Stops watching the library for good: with one hook missing, the others would report false
   * leaks.
   */
  public final void disable(@Nullable String reason) {
    problem.compareAndSet(null, String.valueOf(reason));
  }

  public final boolean isDisabled() {
    return problem.get() != null;
  }

  /** The line that says why it is not watched. */
  String complaint() {
    return title + " is not watched, because this version is not recognised: " + problem();
  }

  final @Nullable String problem() {
    return problem.get();
  }
}
