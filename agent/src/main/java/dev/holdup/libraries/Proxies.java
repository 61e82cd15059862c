package dev.holdup.libraries;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises generated proxy classes by their names. */
public final class Proxies {
  /** Name suffixes of generated subclasses that run interceptors around their superclass. */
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
    return isJdkProxy(className)
        || indexOf(GUARDS, className) >= 0
        || indexOf(OTHERS, className) >= 0;
  }

  /** Whether it is a JDK proxy, such as {@code $Proxy12} but not {@code Pool$ProxyFactory}. */
  static boolean isJdkProxy(String className) {
    int at = className.lastIndexOf(JDK);
    int after = at + JDK.length();
    return at >= 0 && after < className.length() && Character.isDigit(className.charAt(after));
  }

  /** The class that the frame's intercepting proxy extends, or null for any other frame. */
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
