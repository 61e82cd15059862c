package dev.holdup.libraries;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the JDK's own code: that of the modules which the boot and platform loaders define.
 */
public final class JdkCode {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();
  private static final Set<String> PACKAGES = packages();

  private JdkCode() {}

  private static Set<String> packages() {
    Set<String> all = new HashSet<>(2048);
    for (Module module : ModuleLayer.boot().modules()) {
      if (isLoader(module.getClassLoader())) {
        all.addAll(module.getPackages());
      }
    }
    return all;
  }

  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  public static boolean isLoader(@Nullable ClassLoader loader) {
    return loader == null || loader == PLATFORM;
  }

  /** Whether a class is the JDK's, by its name alone, as a stack frame gives it. */
  public static boolean isClass(String className) {
    return PACKAGES.contains(className.substring(0, Math.max(0, className.lastIndexOf('.'))));
  }

  /** A class of the locks, the conditions and the semaphore that the agent watches. */
  public static boolean isWatchedLock(String className) {
    return className.startsWith("java.util.concurrent.locks.Reentrant")
        || className.startsWith("java.util.concurrent.Semaphore")
        || className.endsWith("Synchronizer$ConditionObject");
  }

  /** The code between a caller's line and the point at which its thread takes a lock, or parks. */
  public static boolean isLockMachinery(String className) {
    return className.startsWith("java.util.concurrent.locks.")
        || className.startsWith("java.util.concurrent.Semaphore")
        || className.startsWith("jdk.internal.misc.")
        || className.startsWith("jdk.internal.vm.")
        || className.startsWith("java.lang.System$")
        || className.equals("java.lang.VirtualThread");
  }
}
