package dev.holdup.lifecycle.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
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
  public static Address of(Path entry, Path root) throws IOException {
    String namespace;
    try {
      String link = Files.readSymbolicLink(entry.resolve("ns/pid")).toString();
      namespace = link.substring(link.indexOf('[') + 1, link.length() - 1);
    } catch (IOException noNamespaces) {
      namespace = "0";
    }
    return new Address(root.resolve("tmp"), namespace, innerPid(entry));
  }

  /**
   * Reads the pid as the process itself sees it: the last number on the NSpid line of its status.
   * Kernels before 4.1 have only the Pid line.
   */
  private static long innerPid(Path entry) throws IOException {
    // Not Files.readAllLines: the first NIO channel makes the JDK read
    // java.net.preferIPv4Stack for good, and the application may not have set it yet.
    try (BufferedReader status =
        new BufferedReader(new FileReader(entry.resolve("status").toFile(), ISO_8859_1))) {
      String ids = "";
      for (String line = status.readLine(); line != null; line = status.readLine()) {
        ids = line.startsWith("Pid:") || line.startsWith("NSpid:") ? line : ids;
      }
      return Long.parseLong(ids.substring(ids.lastIndexOf('\t') + 1));
    }
  }

  /**
   * This JVM's address. It avoids {@link ProcessHandle} where it can, since the first use of that
   * makes an executor and would add 30 ms to the start.
   */
  public static Address own() throws IOException {
    return hasProc() ? of(OWN_ENTRY, Path.of("/")) : of(ProcessHandle.current().pid());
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

  /** The file with the live page's URL, which {@code list} reads without touching the JVM. */
  public Path page() {
    return folder().resolve("holdup.url");
  }

  /**
   * A marker file that exists until the socket is bound. A command removes it to ask for the
   * socket.
   */
  Path asleep() {
    return folder().resolve("holdup.asleep");
  }
}
