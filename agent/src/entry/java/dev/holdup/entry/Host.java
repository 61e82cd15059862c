package dev.holdup.entry;

import java.io.File;
import java.io.IOException;

/** What the entry points need to know about the JVM that they find themselves in. */
final class Host {
  private static final int JAVA_17_CLASS_VERSION = 61;
  private static final String[] INHERITED_FLAGS = {
    "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"
  };

  /** A main class in one of the JDK's modules, or where Java 8 kept its tools. */
  private static final String JDK_TOOL =
      "(?s)((jdk|java)\\.[\\w.]+/|sun\\.|com\\.sun\\.tools\\.).*";

  /** Runs {@code java App.java}, which is an application although it starts in the compiler. */
  private static final String SOURCE_LAUNCHER = "com.sun.tools.javac.launcher.";

  private Host() {}

  static boolean isTooOld() {
    return Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_VERSION;
  }

  static String tooOld() {
    return "holdup: needs Java 17 or later, and this is Java " + System.getProperty("java.version");
  }

  /** Eclipse calls it "Eclipse OpenJ9 VM", and IBM "IBM J9 VM". */
  static boolean isOpenJ9() {
    return System.getProperty("java.vm.name", "").contains("J9");
  }

  /**
   * Whether this is Holdup's own command line, or a JDK tool or {@code java -version} that merely
   * inherited the agent from the environment. Either would take the application's port and report.
   */
  static boolean isTool(File jar) {
    String command = System.getProperty("sun.java.command", "");
    String classPath = System.getProperty("java.class.path", "");
    if (command.startsWith(classPath) && isSame(new File(classPath), jar)) {
      return true;
    }
    for (String variable : INHERITED_FLAGS) {
      String flags = System.getenv(variable);
      if (flags != null && flags.contains("-javaagent:")) {
        return command.isEmpty()
            ? isJavaLauncher()
            : command.matches(JDK_TOOL) && !command.contains(SOURCE_LAUNCHER);
      }
    }
    return false;
  }

  /** A program that embeds the JVM has no command either, but is an application. */
  private static boolean isJavaLauncher() {
    return "SUN_STANDARD".equals(System.getProperty("sun.java.launcher"));
  }

  private static boolean isSame(File one, File other) {
    try {
      return one.getCanonicalFile().equals(other.getCanonicalFile());
    } catch (IOException notOneFile) {
      return false;
    }
  }
}
