package dev.holdup.lifecycle;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.lang.runtime.ObjectMethods;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * Makes the JDK forget the agent's records.
 *
 * <p>It builds a record's {@code equals}, {@code hashCode} and {@code toString} from shared method
 * handles, each of which remembers the last type that it served, and so that type's class loader.
 * Java 17 remembers it for good, and later releases softly.
 */
final class RecordMethods {
  private RecordMethods() {}

  /**
   * Makes the handles remember a proxy class from an empty loader instead. A JDK class would not
   * do: from Java 18 on, those are cached apart.
   */
  static void forget() throws IOException {
    try (URLClassLoader empty = new URLClassLoader(new URL[0], null)) {
      Class<?> standIn =
          Proxy.newProxyInstance(empty, new Class<?>[0], (self, method, arguments) -> self)
              .getClass();
      for (String method : List.of("equals", "hashCode", "toString")) {
        link(method, standIn);
      }
    }
  }

  private static void link(String method, Class<?> type) {
    MethodHandle component = MethodHandles.identity(type);
    try {
      ObjectMethods.bootstrap(
          MethodHandles.lookup(), method, MethodHandle.class, type, "self", component);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot link a record's " + method, e);
    }
  }
}
