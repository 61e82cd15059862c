package dev.holdup.junit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;

/**
 * One test while the agent watches it. JUnit closes it with the test's store, whose entries it
 * closes in the reverse of their order. So this is stored before any other extension has its turn.
 */
final class WatchedTest implements AutoCloseable, ExtensionContext.Store.CloseableResource {
  /** How long a test has, after each interrupt, to get out of its deadlock. */
  private static final long PATIENCE_SECONDS = 2;

  private final Thread thread = Thread.currentThread();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final String name;

  @SuppressWarnings("ThreadLocalUsage") // A thread that waits in one test may run another.
  private final ThreadLocal<Boolean> inOwnMethod = new ThreadLocal<>();

  private @Nullable Supplier<List<AssertionError>> verdict;
  private volatile @Nullable AssertionError deadlock;

  WatchedTest(ExtensionContext context) {
    name =
        context.getRequiredTestClass().getName() + '.' + context.getRequiredTestMethod().getName();
  }

  /** Does nothing if it has begun already. */
  void begin(Settings settings, LastVerdicts lastVerdicts) {
    if (verdict != null) {
      return;
    }
    BiConsumer<AssertionError, List<Thread>> deadlocked = this::deadlocked;
    Consumer<LongFunction<List<AssertionError>>> postponed = lastVerdicts::add;
    try {
      verdict =
          Agent.begin(
              Map.ofEntries(
                  Map.entry("name", name),
                  Map.entry("grace", settings.grace()),
                  Map.entry("lockOrder", settings.checksLockOrder()),
                  Map.entry("eventLoops", settings.checksEventLoops()),
                  Map.entry("excused", settings.excused()),
                  Map.entry("deadlocked", deadlocked),
                  Map.entry("inOwnMethod", inOwnMethod),
                  Map.entry("postponed", postponed)));
    } catch (IllegalArgumentException e) {
      throw new ExtensionConfigurationException(Settings.GRACE + ": " + e.getMessage(), e);
    }
  }

  /** Runs a method of the test's own, as opposed to an extension's callback. */
  <T> T run(Invocation<T> method) throws Throwable {
    inOwnMethod.set(true);
    try {
      return method.proceed();
    } finally {
      inOwnMethod.remove();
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
    try {
      fail(verdict == null ? List.of() : verdict.get());
    } finally {
      end();
    }
  }

  /** Throws the first, if there is one, with the rest suppressed. */
  static void fail(List<AssertionError> failures) {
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
