package dev.holdup.base.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads the small files that options name, while the application waits to start. */
final class TextFile {
  private static final int MOST_BYTES = 1 << 20;

  private TextFile() {}

  /** The text without a byte order mark. An exception's message is the cause in plain words. */
  static String read(Path path) throws IOException {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      // Opening a pipe could block for ever.
      if (!file.isRegularFile() || file.size() > MOST_BYTES) {
        throw new IOException("expected a regular file of 1 MB at most");
      }
      path.getFileSystem().provider().checkAccess(path, AccessMode.READ);
      String text;
      // Not Files.readString: the first channel fixes java.net.preferIPv4Stack.
      try (InputStream in = new FileInputStream(path.toFile())) {
        text = UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
      }
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (NoSuchFileException e) {
      throw new IOException("there is no file " + path.toAbsolutePath(), e);
    } catch (AccessDeniedException e) {
      throw new IOException("this user may not read the file", e);
    } catch (CharacterCodingException e) {
      throw new IOException("the file must be saved as UTF-8", e);
    }
  }
}
