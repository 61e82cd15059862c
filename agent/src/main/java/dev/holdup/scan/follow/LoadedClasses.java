package dev.holdup.scan.follow;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a class by the name that a stack has for it. Each search goes through all classes. */
public final class LoadedClasses {
  private volatile @Nullable Instrumentation jvm;

  /** Until this is called, none is found. */
  public void use(Instrumentation instrumentation) {
    jvm = instrumentation;
  }

  public Optional<Class<?>> named(String name) {
    Instrumentation known = jvm;
    return known == null
        ? Optional.empty()
        : Stream.<Class<?>>of(known.getAllLoadedClasses())
            .filter(type -> type.getName().equals(name))
            .findFirst();
  }

  /** One of the JDK's own, with its package opened to the agent. Null if its module is missing. */
  @Nullable Class<?> opened(String module, String name) {
    Instrumentation known = jvm;
    Class<?> type =
        ModuleLayer.boot().findModule(module).map(its -> Class.forName(its, name)).orElse(null);
    if (known == null || type == null) {
      return null;
    }
    known.redefineModule(
        type.getModule(),
        Set.of(),
        Map.of(),
        Map.of(type.getPackageName(), Set.of(getClass().getModule())),
        Set.of(),
        Map.of());
    return type;
  }
}
