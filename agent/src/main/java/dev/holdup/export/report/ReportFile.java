package dev.holdup.export.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the report in a file, replaced whole on each new finding, as an incident changes, and at
 * close.
 *
 * <p>Nothing is written at the start, when the file may still hold what explains the last crash. A
 * write that has not yet begun will see everything up to then, so a burst needs only one. Writes
 * for incidents are rate-limited, and one that is over the limit is put off, never dropped.
 *
 * <p>Another run's findings and incidents are not lost to this one. They stay in place if the runs
 * overlap and this one has none, and are otherwise kept in a file beside it.
 */
public final class ReportFile implements Listener, AutoCloseable {
  static final int BURST = 20;
  static final int SECONDS_EACH = 10;

  /** When the next write is wanted. */
  private enum Due {
    NEVER,
    IN_TURN,
    NOW
  }

  private final BackgroundWriter writer = new BackgroundWriter("report", 1);

  private final AtomicBoolean failing = new AtomicBoolean();
  private final Path path;
  private final Supplier<Snapshot> snapshots;
  private final Log log;
  private final Health health;
  private final Pace pace;
  private Due due = Due.NEVER;
  private String lastNotice = "";

  public ReportFile(Path path, Supplier<Snapshot> snapshots, Log log, Health health) {
    this(path, snapshots, log, health, System::nanoTime);
  }

  ReportFile(Path path, Supplier<Snapshot> snapshots, Log log, Health health, LongSupplier nanos) {
    this.pace = new Pace(SECONDS_EACH, BURST, nanos);
    this.path = path.toAbsolutePath();
    this.snapshots = snapshots;
    this.log = log;
    this.health = health;
    writer.offer(this::check);
  }

  @Override
  public void found(Finding finding, @Nullable TraceContext parent) {
    ask(Due.NOW);
  }

  @Override
  public void changed(Incident incident, Incident.Change change) {
    switch (change) {
      case BEGAN, WORSENED, RESUMED, ENDED -> ask(Due.IN_TURN);
      case CLOSED,
          CUT_SHORT -> {} // The first changes no field, and the last write follows the second.
    }
  }

  /** Writes the last report. The snapshots must still be available. */
  @Override
  public void close() {
    ask(Due.NOW);
    writer.close();
  }

  private synchronized void ask(Due when) {
    if (due != Due.NOW) {
      due = when;
    }
    notifyAll();
    writer.offer(this::writeWhenDue);
  }

  private void writeWhenDue() {
    try {
      if (awaitTurn()) {
        write();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns false if an earlier write has already done what was asked for. */
  private synchronized boolean awaitTurn() throws InterruptedException {
    while (due == Due.IN_TURN && !pace.take()) {
      wait(1000);
    }
    boolean wanted = due != Due.NEVER;
    due = Due.NEVER;
    return wanted;
  }

  private void check() {
    try {
      target();
    } catch (IOException e) {
      failed(e);
    }
  }

  private void write() {
    try {
      Path target = target();
      Snapshot snapshot = snapshots.get();
      if (!makeWay(target, snapshot)) {
        return;
      }
      Path draft = target.resolveSibling(".holdup-" + Long.toHexString(System.nanoTime()) + ".tmp");
      try {
        create(draft.toFile(), ReportJson.write(snapshot));
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      failing.set(false);
    } catch (IOException | RuntimeException | Error e) {
      failed(e);
    }
  }

  /**
   * Avoids Files.writeString: opening the first NIO channel makes the JDK read
   * java.net.preferIPv4Stack for good, and the application may not have set it yet.
   */
  private static void create(File file, String text) throws IOException {
    if (!file.createNewFile()) {
      throw new FileAlreadyExistsException(file.toString());
    }
    try (FileOutputStream out = new FileOutputStream(file)) {
      out.write(text.getBytes(UTF_8));
      out.getFD().sync();
    }
  }

  /**
   * Saves another run's findings and incidents if the file has any, and returns whether it may be
   * replaced.
   */
  private boolean makeWay(Path target, Snapshot snapshot) throws IOException {
    EarlierReport earlier = EarlierReport.in(target, snapshot.started());
    if (earlier == null) {
      return true;
    }
    boolean shared = earlier.overlaps(snapshot.started());
    boolean replace = !shared || !snapshot.findings().isEmpty() || !snapshot.incidents().isEmpty();
    String notice =
        "report="
            + path
            + " had the "
            + earlier.contents()
            + " of another run, with pid "
            + earlier.pid()
            + (replace ? "; they are kept in " + earlier.keep() : "; it is left as it is")
            + (shared ? "; put %p in the name to give each JVM its own file" : "");
    if (!notice.equals(lastNotice)) {
      lastNotice = notice;
      log.line(notice);
    }
    return replace;
  }

  /** The file to replace: a link is followed, and a device such as /dev/null is never replaced. */
  private Path target() throws IOException {
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      throw new IOException("it is not a regular file");
    }
    Path target = exists ? path.toRealPath() : path;
    Path folder = target.getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new IOException("there is no folder " + folder);
    }
    if (!Files.isWritable(folder)) {
      throw new IOException("the folder " + folder + " is read-only");
    }
    return target;
  }

  private void failed(Throwable cause) {
    health.add(Health.Count.ERRORS_EXPORTER, 1);
    if (!failing.getAndSet(true)) {
      String why = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
      log.line(
          "cannot write report="
              + path
              + ": "
              + why
              + "; it is tried again at each finding or incident and at exit");
    }
  }
}
