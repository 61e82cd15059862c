package dev.holdup.libraries;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells generated proxy classes by their names. */
public final class Proxies {
  /** What follows a class's name in that of a subclass which runs interceptors around it. */
  private static final List<String> GUARDS =
      List.of("$$SpringCGLIB$$", "$$EnhancerBy", "$Proxy$_$$_WeldSubclass", "_Subclass");

  /** What the names of other generated classes contain. */
  private static final List<String> OTHERS =
      List.of(
          "CGLIB$$",
          "$$FastClass",
          "$ByteBuddy$",
          "$HibernateProxy",
          "_$$_",
          "_ClientProxy",
          "$Intercepted");

  private static final String JDK = "$Proxy";

  private Proxies() {}

  public static boolean isProxy(String className) {
    return isJdks(className) || indexOf(GUARDS, className) >= 0 || indexOf(OTHERS, className) >= 0;
  }

  /** A nested class such as {@code Pool$ProxyFactory} is somebody's own. */
  static boolean isJdks(String className) {
    int at = className.lastIndexOf(JDK);
    int after = at + JDK.length();
    return at >= 0 && after < className.length() && Character.isDigit(className.charAt(after));
  }

  /** The class whose method of the same name this frame overrides, if it is such a proxy's. */
  static @Nullable String extendedBy(StackTraceElement frame) {
    String name = frame.getClassName();
    int at = indexOf(GUARDS, name);
    boolean helper = name.contains("$$FastClass") || frame.getMethodName().contains("$");
    return at > 0 && !helper ? name.substring(0, at) : null;
  }

  private static int indexOf(List<String> marks, String className) {
    for (String mark : marks) {
      int at = className.indexOf(mark);
      if (at >= 0) {
        return at;
      }
    }
    return -1;
  }
}
