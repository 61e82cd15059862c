package dev.holdup.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;

/**
 * Java homes whose {@code java} starts under a Linux tool. Tests skip where that is not allowed.
 */
final class Wrapped {
  private Wrapped() {}

  static Path asNobody(Path folder) throws Exception {
    return home(folder, "setpriv --reuid=65534 --regid=65534 --clear-groups");
  }

  /** In a mount namespace of its own, after these shell commands. */
  static Path withMounts(Path folder, String mounts) throws Exception {
    return home(folder, "unshare -rm sh -c '" + mounts + " && exec \"$0\" \"$@\"'");
  }

  /** A child process that is pid 1 of its own namespace, as in a container. */
  static Path inContainer(Path folder) throws Exception {
    return home(folder, "unshare -rpf --kill-child --mount-proc");
  }

  /** This JDK, with its stderr on a file or a named pipe. */
  static Path withStderr(Path folder, Path jdk, Path stderr) throws Exception {
    script(folder, "2>'" + stderr + "'", jdk);
    return folder.resolve("wrapped");
  }

  /** Copies the jar and the programs to where any user can read them. */
  static Path openCopy(Path folder) throws IOException {
    Path classes = Launch.locationOf(Wrapped.class);
    try (Stream<Path> files = Files.walk(classes.resolve("programs"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(classes.relativize(file)));
      }
    }
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    return Files.copy(Launch.AGENT, folder.resolve("open.jar"));
  }

  private static Path home(Path folder, String prefix) throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self")), "needs Linux");
    Path java = script(folder, prefix, Path.of(System.getProperty("java.home")));
    Process trial = new ProcessBuilder(java.toString(), "-version").start();
    assumeTrue(trial.waitFor() == 0, "this user may not run: " + prefix);
    return folder.resolve("wrapped");
  }

  /**
   * Another process writes the script. If this JVM did, a child that a parallel test forked just
   * then would inherit the open file, and Linux would refuse to run it: "Text file busy".
   */
  private static Path script(Path folder, String prefix, Path jdk) throws Exception {
    Path java = Files.createDirectories(folder.resolve("wrapped/bin")).resolve("java");
    Path real = jdk.resolve("bin/java");
    String text = "#!/bin/sh\nexec " + prefix + " '" + real + "' \"$@\"\n";
    Process writer =
        new ProcessBuilder("sh", "-c", "printf %s \"$0\" >\"$1\"", text, java.toString()).start();
    assertThat(writer.waitFor()).as("writing " + java).isZero();
    return Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }
}
