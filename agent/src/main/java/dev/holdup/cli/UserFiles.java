package dev.holdup.cli;

import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.Jvms;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;

/** Reads and writes the files that a command is given, and says why when it cannot. */
final class UserFiles {
  private UserFiles() {}

  /** Whether a target is a file and not a JVM. A jar in the working folder still names a JVM. */
  static boolean isMeant(String target, String endings) {
    String name = target.toLowerCase(Locale.ROOT);
    File file = new File(target);
    return name.matches("(?s).*\\.(" + endings + ")")
        || (file.exists()
            && !file.isDirectory()
            && !Jvms.isPid(target)
            && !name.matches(".*\\.(jar|war|java)"));
  }

  static byte[] read(String name) throws Failure {
    try {
      return Files.readAllBytes(Path.of(name));
    } catch (NoSuchFileException e) {
      throw new Failure(ExitCode.NO_TARGET, "there is no file " + name);
    } catch (AccessDeniedException e) {
      throw new Failure("this user may not read " + name + "; run the command as its owner");
    } catch (IOException e) {
      throw new Failure("cannot read " + name + ": " + e.getMessage());
    }
  }

  /** Fails now for a file that could not be written after a long wait. */
  static void checkWritable(Path file) throws Failure {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new Failure(ExitCode.USAGE, file + " is a folder; give the name of a file");
    } else if (!Files.isDirectory(folder)) {
      throw new Failure(ExitCode.USAGE, "cannot write " + file + ": there is no folder " + folder);
    } else if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new Failure("this user may not write " + file);
    }
  }

  static void write(Path file, byte[] content) throws Failure {
    try {
      Files.write(file, content);
    } catch (IOException e) {
      throw new Failure("cannot write " + file + ": " + e.getMessage());
    }
  }
}
