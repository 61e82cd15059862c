package dev.holdup.lifecycle;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jdk.internal.misc.CDS;

/**
 * Prepares {@code java.base}: opens to the agent's module, and to no other, the packages that it
 * reads, and defines the hooks in {@code java.lang}, where every class loader finds them.
 */
final class JavaBase {
  /**
   * The classes to define, each after its supertypes. The build renames these strings along with
   * the classes.
   */
  static final List<String> HOOKS =
      List.of(
          "dev.holdup.hooks.CallToken",
          "dev.holdup.hooks.Recorder",
          "dev.holdup.hooks.Hooks",
          "dev.holdup.hooks.Syncs",
          "dev.holdup.hooks.Cells",
          "dev.holdup.hooks.Slot",
          "dev.holdup.hooks.Untracked",
          "dev.holdup.hooks.Monitors",
          "dev.holdup.hooks.Locks",
          "dev.holdup.hooks.Permits",
          "dev.holdup.hooks.Waits",
          "dev.holdup.hooks.ProbeListener",
          "dev.holdup.hooks.Probes",
          "dev.holdup.hooks.Stamps",
          "dev.holdup.export.bridge.Bridge1");

  private static final int FIRST_WITH_AOT_CACHE = 24;

  private JavaBase() {}

  static void prepare(Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, Refusal {
    Set<Module> agent = Set.of(JavaBase.class.getModule());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", agent, "jdk.internal.access", agent),
        Map.of("java.lang", agent, "java.util.concurrent.locks", agent, "jdk.internal.vm", agent),
        Set.of(),
        Map.of());
    if (isTraining()) {
      throw new Refusal(
          "this JVM records an AOT cache, and would crash at its end with the JDK's locks rewritten;"
              + " train without Holdup, and with --add-modules java.instrument");
    }
    for (String name : HOOKS) {
      if (Class.forName(Object.class.getModule(), name) == null) {
        define(name);
      }
    }
    for (String name : HOOKS) {
      // Initialised now, since a first use may come under a lock or with the stack nearly full.
      Class.forName(name, true, null);
    }
  }

  private static boolean isTraining() throws ReflectiveOperationException {
    if (Runtime.version().feature() < FIRST_WITH_AOT_CACHE) {
      return false;
    }
    MethodHandle isDumping =
        MethodHandles.lookup()
            .findStatic(CDS.class, "isDumpingStaticArchive", MethodType.methodType(boolean.class));
    try {
      return (boolean) isDumping.invokeExact();
    } catch (Throwable e) {
      throw new InvocationTargetException(e);
    }
  }

  private static void define(String name) throws IOException, IllegalAccessException {
    try (InputStream in =
        JavaBase.class.getResourceAsStream('/' + name.replace('.', '/') + ".class")) {
      MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
          .defineClass(Objects.requireNonNull(in, name).readAllBytes());
    }
  }
}
