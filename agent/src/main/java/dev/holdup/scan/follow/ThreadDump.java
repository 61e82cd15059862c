package dev.holdup.scan.follow;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the JVM's own thread dump says about class initialisation, which nothing else tells.
 *
 * @param awaited by thread id, the class whose initialiser the thread waits for
 * @param initialisers by class, the id of the thread that runs its initialiser
 */
record ThreadDump(Map<Long, String> awaited, Map<String, Long> initialisers) {
  static final ThreadDump EMPTY = new ThreadDump(Map.of(), Map.of());

  private static final Pattern LINE =
      Pattern.compile(
          "^.*\" #(\\d{1,18}) .*prio=.*$"
              + "|^\\t- waiting on the Class initialization monitor for (.+)$"
              + "|^\\tat (.+)\\.<clinit>\\(.*$",
          Pattern.MULTILINE);

  /** Stops the JVM, for longer the more threads it has. Needs no MBean server. */
  static String print(Class<?> commands) {
    try {
      Method instance = commands.getDeclaredMethod("getDiagnosticCommandMBean");
      Method execute = commands.getDeclaredMethod("executeDiagnosticCommand", String.class);
      instance.setAccessible(true);
      execute.setAccessible(true);
      return (String) execute.invoke(instance.invoke(null), "Thread.print");
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot take a thread dump", e);
    }
  }

  static ThreadDump parse(String text) {
    ThreadDump dump = new ThreadDump(new HashMap<>(), new HashMap<>());
    long thread = 0;
    for (Matcher line = LINE.matcher(text); line.find(); ) {
      if (line.group(1) != null) {
        thread = Long.parseLong(line.group(1));
      } else if (line.group(2) != null) {
        dump.awaited.put(thread, line.group(2));
      } else {
        dump.initialisers.putIfAbsent(line.group(3), thread);
      }
    }
    return dump;
  }
}
