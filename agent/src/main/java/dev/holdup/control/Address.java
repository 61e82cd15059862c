package dev.holdup.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where an agent listens: a Unix domain socket in a folder that only its user can enter.
 *
 * @param namespace the id of the process's pid namespace, which keeps apart containers that share a
 *     temporary folder
 * @param pid the pid as the process itself sees it
 */
public record Address(Path temporary, String namespace, long pid) {
  private static final Path OWN_ENTRY = Path.of("/proc/self");

  /** The address of a process on a system without {@code /proc}. */
  public static Address of(long pid) {
    return new Address(Path.of(System.getProperty("java.io.tmpdir")), "0", pid);
  }

  /**
   * The address of the process with this entry in {@code /proc}. It is in {@code /tmp} whatever
   * {@code java.io.tmpdir} says, because another process cannot know that property.
   */
  public static Address of(Path entry, Path root, long pid) {
    String namespace;
    try {
      String link = Files.readSymbolicLink(entry.resolve("ns/pid")).toString();
      namespace = link.substring(link.indexOf('[') + 1, link.length() - 1);
    } catch (IOException noNamespaces) {
      namespace = "0";
    }
    return new Address(root.resolve("tmp"), namespace, pid);
  }

  public static Address own() {
    long pid = ProcessHandle.current().pid();
    return hasProc() ? of(OWN_ENTRY, Path.of("/"), pid) : of(pid);
  }

  public static boolean hasProc() {
    return Files.exists(OWN_ENTRY.resolve("status"));
  }

  /** What the folders of all agents in this namespace start with. */
  String prefix() {
    return ".holdup-" + namespace + "-";
  }

  public Path folder() {
    return temporary.resolve(prefix() + pid);
  }

  public Path socket() {
    return folder().resolve("holdup.sock");
  }

  /** Has the live page's address, for a command that must not touch the JVM. */
  public Path page() {
    return folder().resolve("holdup.url");
  }

  /** There until the socket is first wanted. Removing it wakes the agent. */
  Path asleep() {
    return folder().resolve("holdup.asleep");
  }
}
