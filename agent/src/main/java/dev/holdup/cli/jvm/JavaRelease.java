package dev.holdup.cli.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a JVM's Java release from its library, since not every JDK has a {@code release} file. */
final class JavaRelease {
  private static final String MARK = " JRE (";

  /** In the text that HotSpot prints for {@code -Xinternalversion}. Zulu 8 has its own form. */
  private static final Pattern VERSION = Pattern.compile(" JRE \\((?:1\\.|Zulu )?(\\d{1,4})[-+.)]");

  private static final int CHUNK = 1 << 16;
  private static final int OVERLAP = 16;

  private final Path library;

  @SuppressWarnings("NullableOptional") // Empty is an answer too.
  private @Nullable OptionalInt read;

  JavaRelease(Path library) {
    this.library = library;
  }

  /** Read when first asked for: it takes megabytes, and only an attach and the list need it. */
  OptionalInt get() throws IOException {
    if (read == null) {
      read = of(library);
    }
    return read;
  }

  /** Empty if the library has been replaced since it was loaded, or is not HotSpot's. */
  static OptionalInt of(Path library) throws IOException {
    if (!Files.isReadable(library)) {
      return OptionalInt.empty();
    }
    Path own = Path.of(System.getProperty("java.home"), "lib/server/libjvm.so");
    if (Files.exists(own) && Files.isSameFile(own, library)) {
      // The usual case, which saves reading some 15 MB.
      return OptionalInt.of(Runtime.version().feature());
    }
    try (InputStream in = Files.newInputStream(library)) {
      String text = "";
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        text = text.substring(Math.max(0, text.length() - OVERLAP)) + new String(chunk, ISO_8859_1);
        Matcher version = VERSION.matcher(text);
        if (text.contains(MARK) && version.find()) {
          return OptionalInt.of(Integer.parseInt(version.group(1)));
        }
      }
    }
    return OptionalInt.empty();
  }
}
