package dev.holdup.entry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * The one line of an agent that cannot load its own log. It is written from a thread of its own and
 * past {@code System.err}, so that a full pipe keeps nobody but that thread waiting.
 */
final class LastWords {
  /** A reader that takes no line for this long has stalled. */
  private static final long PATIENCE_MILLIS = 1_000;

  private LastWords() {}

  static void say(String cause) {
    byte[] line =
        (cause + "; the application runs unwatched" + System.lineSeparator()).getBytes(UTF_8);
    try {
      Thread writer = new Thread(() -> write(line), "holdup-log");
      writer.setDaemon(true);
      writer.start();
      writer.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (OutOfMemoryError | SecurityException noThread) {
      // Silence is better than an exception out of premain.
    }
  }

  private static void write(byte[] line) {
    try {
      new FileOutputStream(FileDescriptor.err).write(line);
    } catch (IOException | SecurityException closed) {
      // There is nowhere else to say it.
    }
  }
}
