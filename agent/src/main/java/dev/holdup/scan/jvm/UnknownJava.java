package dev.holdup.scan.jvm;

import dev.holdup.libraries.ClassVersions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds what cannot be watched on a Java whose internals differ from those that the agent knows.
 */
public final class UnknownJava {
  private UnknownJava() {}

  /** The line that says what is left out. Empty if nothing is. */
  public static Optional<String> gaps() {
    int java = Runtime.version().feature();
    List<String> gaps = new ArrayList<>();
    if (JvmMonitors.lacksSnapshots()) {
      gaps.add("which virtual thread holds a hot, pre-attach or JDK monitor");
    }
    if (AllThreads.lacksVirtualList()) {
      gaps.add("virtual threads' waits that no hook saw begin");
    }
    if (java > ClassVersions.NEWEST_JAVA) {
      gaps.add("classes compiled for a Java newer than " + ClassVersions.NEWEST_JAVA);
    }
    return gaps.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "this release does not know all of Java "
                + java
                + ", and watches everything except: "
                + String.join("; ", gaps));
  }
}
