package dev.holdup.junit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test while the agent watches it. JUnit closes it with the test's store, which is after every
 * other extension has ended its transaction or closed its fields.
 */
final class WatchedTest implements AutoCloseable, ExtensionContext.Store.CloseableResource {
  /** How long a test has, after each interrupt, to get out of its deadlock. */
  private static final long PATIENCE_SECONDS = 2;

  private final Thread thread = Thread.currentThread();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final String name;
  private final Supplier<List<AssertionError>> verdict;
  private volatile @Nullable AssertionError deadlock;

  WatchedTest(ExtensionContext context) {
    name =
        context.getRequiredTestClass().getName() + '.' + context.getRequiredTestMethod().getName();
    Settings settings = new Settings(context);
    BiConsumer<AssertionError, List<Thread>> deadlocked = this::deadlocked;
    try {
      verdict =
          Agent.begin(
              Map.of(
                  "grace",
                  settings.grace(),
                  "lockOrder",
                  settings.checksLockOrder(),
                  "excused",
                  settings.excused(),
                  "deadlocked",
                  deadlocked));
    } catch (IllegalArgumentException e) {
      throw new ExtensionConfigurationException(Settings.GRACE + ": " + e.getMessage(), e);
    }
  }

  /** The agent's thread calls this, and must not wait for an interrupt or for stderr. */
  private void deadlocked(AssertionError cycle, List<Thread> stuck) {
    deadlock = cycle;
    Thread rescue = new Thread(() -> rescue(cycle, stuck), "holdup-junit");
    rescue.setDaemon(true);
    rescue.start();
  }

  /** Again and again, since the test's clean-up may wait for the same threads. */
  private void rescue(AssertionError cycle, List<Thread> stuck) {
    try {
      for (boolean first = true; interrupt(first ? stuck : List.of()); first = false) {
        if (!ended.await(PATIENCE_SECONDS, TimeUnit.SECONDS) && first) {
          System.err.println(
              "holdup: " + name + " is in a deadlock, and an interrupt has not ended it:");
          cycle.printStackTrace(System.err);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns false once the test has ended, when its thread may be running the next. */
  private synchronized boolean interrupt(List<Thread> others) {
    boolean running = ended.getCount() > 0;
    if (running) {
      others.forEach(Thread::interrupt);
      thread.interrupt();
    }
    return running;
  }

  /** What a test throws when it is interrupted says less than the cycle. */
  Throwable causeOf(Throwable thrown) {
    AssertionError cycle = deadlock;
    if (cycle != null) {
      cycle.addSuppressed(thrown);
    }
    return cycle != null ? cycle : thrown;
  }

  @Override
  public void close() {
    List<AssertionError> failures;
    try {
      failures = verdict.get();
    } finally {
      end();
    }
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
  }

  private synchronized void end() {
    ended.countDown();
    if (deadlock != null) {
      // The interrupt was meant for this test alone.
      Thread.interrupted();
    }
  }
}
