package dev.holdup.base.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.thread.AgentThreads;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The process's stderr, which may be a pipe that nobody reads. Messages wait in a bounded queue for
 * a thread that exists only while there are some, so that no other thread can block on a write.
 *
 * <p>It is not {@code System.err}: the application may redirect that, or be stuck while it holds
 * its lock, and must never find the agent holding it.
 */
public final class Stderr implements Consumer<String> {
  /** A reader that takes nothing for this long has stalled, and is not waited for. */
  private static final long PATIENCE_NANOS = 1_000_000_000;

  private final OutputStream stream;
  private final int room;
  private final Queue<String> queue = new ArrayDeque<>();
  private long queued;
  private long dropped;
  private long lastProgress;
  private @Nullable Thread writer;

  public Stderr() {
    this(new FileOutputStream(FileDescriptor.err), Budget.LOG_BYTES.entries());
  }

  Stderr(OutputStream stream, int room) {
    this.stream = stream;
    this.room = room;
  }

  /** Returns at once. A message of any length is taken while the queue has room left. */
  @Override
  public synchronized void accept(String message) {
    if (queued < room) {
      queue.add(message);
      queued += message.length();
    } else {
      dropped++;
    }
    startWriter();
  }

  /** Waits until all is written, for a second at most, and not at all for a stalled reader. */
  public void flush() {
    Thread awaited;
    long left;
    synchronized (this) {
      startWriter();
      awaited = writer;
      left = lastProgress + PATIENCE_NANOS - System.nanoTime();
    }
    try {
      if (awaited != null) {
        TimeUnit.NANOSECONDS.timedJoin(awaited, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void startWriter() {
    if (!queue.isEmpty() && (writer == null || !writer.isAlive())) {
      try {
        lastProgress = System.nanoTime();
        writer = AgentThreads.create("log", this::drain);
        writer.start();
      } catch (OutOfMemoryError noThread) {
        // The queue keeps its messages, and the next one or a flush tries again.
      }
    }
  }

  private void drain() {
    try {
      for (String message = next(); message != null; message = next()) {
        if (write(message)) {
          tellOfDrops();
        } else {
          addDrops(1);
        }
      }
    } catch (OutOfMemoryError e) {
      // The application's handler of uncaught exceptions must not hear of it.
      addDrops(1);
    }
  }

  private synchronized @Nullable String next() {
    String message = queue.poll();
    if (message == null) {
      writer = null;
    } else {
      queued -= message.length();
      lastProgress = System.nanoTime();
    }
    return message;
  }

  private void tellOfDrops() {
    long lost = addDrops(0);
    if (lost > 0
        && write(
            "holdup: "
                + lost
                + (lost == 1 ? " message was" : " messages were")
                + " not logged because stderr was not being read; the report has the findings and incidents")) {
      addDrops(-lost);
    }
  }

  /** Adds to the count of dropped messages that no line has reported yet, and returns it. */
  private synchronized long addDrops(long count) {
    dropped += count;
    return dropped;
  }

  /** False if stderr is closed, on a full disk, or a full pipe that does not block. */
  private boolean write(String message) {
    try {
      stream.write((message + System.lineSeparator()).getBytes(UTF_8));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
