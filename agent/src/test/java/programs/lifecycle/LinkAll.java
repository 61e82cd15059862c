package programs.lifecycle;

import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import programs.Stage;

/** Has the JVM verify each class that the build has reworked. Takes the agent's jar. */
public final class LinkAll {
  private LinkAll() {}

  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    ClassLoader agent =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("holdup-watchdog"))
            .findAny()
            .orElseThrow()
            .getContextClassLoader();
    try (JarFile jar = new JarFile(arguments[0])) {
      List<String> names =
          jar.stream()
              .map(JarEntry::getName)
              .filter(
                  name ->
                      name.matches(
                          "holdup/(dev/holdup/(?!shaded)|org/objectweb/).*\\.class\\.hidden"))
              .filter(name -> !name.contains("WovenAdvice"))
              .map(name -> name.replaceAll("^holdup/|\\.class\\.hidden$", "").replace('/', '.'))
              .toList();
      int methods = 0;
      for (String name : names) {
        // Asking for its methods links a class, and does not initialise it.
        methods += Class.forName(name, false, agent).getDeclaredMethods().length;
      }
      Stage.reach("linked", methods);
    }
  }
}
