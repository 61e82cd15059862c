package dev.holdup.lifecycle.watch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Snapshot;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Where the watchdog leaves its snapshots, and where exporters ask for a fresh one and read it. */
final class Publication {
  /** After this long an exporter makes do with the last one. */
  private static final long PATIENCE = 2 * Clock.SECONDS;

  @GuardedBy("this")
  private @Nullable Snapshot latest;

  @GuardedBy("this")
  private long asked;

  @GuardedBy("this")
  private long answered;

  @GuardedBy("this")
  private long insisted;

  /**
   * Waits for a snapshot that is taken after this call, unless the watchdog cannot afford one.
   *
   * @param insist whether it is to be taken whatever it costs
   */
  synchronized Snapshot fresh(Thread watchdog, boolean insist) {
    long ticket = ++asked;
    insisted = insist ? ticket : insisted;
    LockSupport.unpark(watchdog);
    long deadline = System.nanoTime() + PATIENCE;
    try {
      while (answered < ticket
          && watchdog.isAlive()
          && (latest == null || System.nanoTime() - deadline < 0)) {
        wait(100);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (latest == null) {
      throw new IllegalStateException("the watchdog has not been able to take a snapshot");
    }
    return latest;
  }

  /** The ticket of the newest request that has had no answer, or zero. */
  synchronized long wanted() {
    return asked > answered ? asked : 0;
  }

  /** Whether a request that insists has had no answer. */
  synchronized boolean isInsisted() {
    return insisted > answered;
  }

  /**
   * Answers the requests up to this ticket with the successor of the last snapshot. If making that
   * fails, the last one stands.
   */
  void answer(long ticket, UnaryOperator<@Nullable Snapshot> successor) {
    Snapshot snapshot = latest();
    try {
      snapshot = successor.apply(snapshot);
    } finally {
      publish(ticket, snapshot);
    }
  }

  synchronized @Nullable Snapshot latest() {
    return latest;
  }

  private synchronized void publish(long ticket, @Nullable Snapshot snapshot) {
    latest = snapshot;
    answered = ticket;
    notifyAll();
  }
}
