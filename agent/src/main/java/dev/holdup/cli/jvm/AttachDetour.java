package dev.holdup.cli.jvm;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Leads the JDK's attach to a JVM that has this command's pids but a {@code /tmp} of its own, as
 * under systemd's {@code PrivateTmp} or {@code kubectl debug}.
 *
 * <p>Older JDKs take equal pids for an equal {@code /tmp} (JDK-8327114). They put the file that
 * asks for an attach, and look for the JVM's socket, in the command's own. The JVM answers each of
 * their signals with a thread dump. So the file is put where the JVM looks, and a link to the
 * socket where the JDK looks.
 */
final class AttachDetour {
  /** The first release that is known to look in the target's own {@code /tmp}. */
  static final int NEEDLESS_FROM = 25;

  private AttachDetour() {}

  /**
   * Does nothing if the JVM shares this command's {@code /tmp}.
   *
   * @return the files to remove once the attach is over
   */
  static List<Path> lay(Proc proc, long pid, Path ownTemporary) throws Failure, IOException {
    Path theirs = proc.view(Path.of("/tmp"));
    if (Files.exists(ownTemporary) && Files.isSameFile(ownTemporary, theirs)) {
      return List.of();
    }
    Path link = ownTemporary.resolve(".java_pid" + pid);
    Path socket = theirs.resolve(link.getFileName());
    try {
      Files.createSymbolicLink(link, socket);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(socket)) {
        throw refusal(pid, link + " is in the way; remove it");
      }
    } catch (IOException e) {
      throw refusal(pid, "this command cannot write to " + ownTemporary + "; make it writable");
    }
    Path request = theirs.resolve(".attach_pid" + pid);
    request.toFile().createNewFile();
    // The JDK also asks in the JVM's working folder, and then removes that file by a wrong path.
    return List.of(link, request, proc.view(request.getFileName()));
  }

  private static Failure refusal(long pid, String causeAndFix) {
    return new Failure(
        "JVM %d has a /tmp of its own, and %s, or run the command with Java %d or later"
            .formatted(pid, causeAndFix, NEEDLESS_FROM));
  }
}
