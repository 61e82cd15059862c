package dev.holdup.libraries;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which code is the user's own. That is the classes from a folder, from {@code BOOT-INF/classes} or
 * {@code WEB-INF/classes}, from the main class's jar outside known libraries, and in the main
 * class's first two package levels. The option {@code app} replaces all of that.
 *
 * <p>A frame has only the name of its class, so each package is noted as its classes are loaded.
 * That happens in the transformer, where no lambda may be linked. Each attach has its own copy of
 * this class.
 */
public final class Application {
  /** Package prefixes under which the third level names the owner. */
  private static final List<String> SHARED_ROOTS = List.of("io.github.", "com.github.");

  private static final Room ROOM = new Room(Budget.APPLICATION_NAMES);

  /** Packages, and roots such as {@code com.acme.}, which stand for all below them. */
  private static final Set<String> PACKAGES = ConcurrentHashMap.newKeySet();

  /** The class that implements each interface, or the interface itself if several do. */
  private static final Map<String, String> IMPLEMENTED = new ConcurrentHashMap<>();

  /** The application's interfaces, for each of the JDK's proxies that has any. */
  private static final Map<String, List<String>> PROXIES = new ConcurrentHashMap<>();

  private static volatile List<String> stated = List.of();
  private static volatile String mainClass = "";
  private static volatile @Nullable String mainJar;

  /** Whether the main class is a server's or a test runner's, and says nothing of the user's. */
  private static volatile boolean launched;

  private Application() {}

  /**
   * Sets what counts as the application. Call it before any class is noted.
   *
   * @param prefixes the value of the option {@code app}
   * @param main the name of the main class
   */
  public static void define(List<String> prefixes, String main) {
    stated = prefixes;
    mainClass = main;
    launched = main.isEmpty() || KnownLibraries.isLibrary(main);
    mainJar = null;
    PACKAGES.clear();
    if (!launched && main.indexOf('.') > 0) {
      PACKAGES.add(rootOf(main));
    }
  }

  public static boolean contains(String className) {
    if (!stated.isEmpty()) {
      return KnownLibraries.startsWithAny(className, stated) && !Proxies.isProxy(className);
    } else if (PACKAGES.contains(packageOf(className))) {
      return !KnownLibraries.actsForCaller(className);
    }
    return PACKAGES.contains(rootOf(className)) && !KnownLibraries.isLibrary(className);
  }

  public static boolean isMain(String className) {
    return className.equals(mainClass);
  }

  /**
   * Notes a loaded class. The main class must come before the rest of its jar.
   *
   * @return whether to call {@link #noteInterfaces} for the class too
   */
  public static boolean note(String className, @Nullable ProtectionDomain domain) {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL location = source == null ? null : source.getLocation();
    if (location != null && stated.isEmpty()) {
      String path = String.valueOf(location.getPath());
      mainJar = isMain(className) ? path : mainJar;
      // By its place first, which rules out nearly every class and is quicker to ask.
      if (isFolder(location.getProtocol(), path) && !Proxies.isProxy(className)) {
        add(packageOf(className));
        if (launched && className.indexOf('.') > 0 && !KnownLibraries.isLibrary(className)) {
          add(rootOf(className));
        }
      } else if (path.equals(mainJar) && !KnownLibraries.isLibrary(className)) {
        add(packageOf(className));
      }
    }
    return Proxies.isJdkProxy(className) || contains(className);
  }

  /** Whether a location holds the user's own classes: a folder, or a program's source file. */
  private static boolean isFolder(String protocol, String path) {
    return path.contains("BOOT-INF/classes")
        || path.contains("WEB-INF/classes")
        || (protocol.equals("file") && (path.endsWith("/") || path.endsWith(".java")));
  }

  private static void add(String name) {
    if (!PACKAGES.contains(name) && hasRoom(true)) {
      PACKAGES.add(name);
    }
  }

  private static boolean hasRoom(boolean essential) {
    int size = PACKAGES.size() + IMPLEMENTED.size() + PROXIES.size();
    return (essential || size < ROOM.most() / 2) && ROOM.admits(size, essential);
  }

  public static void noteInterfaces(String className, List<String> interfaces) {
    boolean proxy = Proxies.isJdkProxy(className);
    List<String> own = new ArrayList<>();
    for (String name : interfaces) {
      if (proxy && contains(name)) {
        own.add(name);
      } else if (!proxy && !JdkCode.isClass(name) && hasRoom(false)) {
        String other = IMPLEMENTED.putIfAbsent(name, className);
        if (other != null && !other.equals(className)) {
          IMPLEMENTED.put(name, name);
        }
      }
    }
    if (!own.isEmpty() && hasRoom(false)) {
      PROXIES.put(className, List.copyOf(own));
    }
  }

  /**
   * The application class whose method a proxy's frame intercepts. Null for any other frame, and
   * for a proxy with no application code behind it, such as a repository or a declared HTTP client.
   * The line to fix is then in the caller.
   */
  public static @Nullable String guardedBy(StackTraceElement frame) {
    for (String name : PROXIES.getOrDefault(frame.getClassName(), List.of())) {
      String implementation = IMPLEMENTED.get(name);
      if (implementation != null) {
        return implementation;
      }
    }
    String extended = Proxies.extendedBy(frame);
    return extended != null && contains(extended) ? extended : null;
  }

  private static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /** The first two or three package levels with a final dot, or the class's name if it has none. */
  private static String rootOf(String className) {
    int levels = KnownLibraries.startsWithAny(className, SHARED_ROOTS) ? 3 : 2;
    int end = 0;
    for (int level = 0; level < levels && className.indexOf('.', end) >= 0; level++) {
      end = className.indexOf('.', end) + 1;
    }
    return end == 0 ? className : className.substring(0, end);
  }
}
