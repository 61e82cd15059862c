package programs.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.holdup.junit.HoldupExtension;
import dev.holdup.junit.HoldupLockOrder;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.aop.target.dynamic.AbstractRefreshableTargetSource;

/** Runs one of these tests, prints its failure, and exits with the number of failures. */
public final class RunOne {
  private RunOne() {}

  public static void main(String[] arguments) {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(Cases.class, arguments[0]))
                .build(),
            results);
    results.getSummary().printFailuresTo(new PrintWriter(System.out, true, UTF_8));
    System.exit((int) results.getSummary().getTotalFailureCount());
  }

  @ExtendWith(HoldupExtension.class)
  static final class Cases {
    private final Semaphore partlyFull = new Semaphore(1);
    private final Source first = new Source();
    private final Source second = new Source();

    @Test
    void leaks() throws InterruptedException {
      new Semaphore(1).acquire();
    }

    @Test
    void fills() {
      partlyFull.release(2);
    }

    @Test
    void cannotBeInterrupted() {
      ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
      Stream.of(lock.readLock(), lock.writeLock()).forEach(one -> one.lock());
    }

    @Test
    @HoldupLockOrder
    void nestsMonitorsOfALibrary() throws InterruptedException {
      first.inner = second;
      second.inner = first;
      for (Source outer : List.of(first, second, first, second)) {
        Thread thread = new Thread(outer::refresh);
        thread.start();
        thread.join();
      }
    }
  }

  /** Its monitor is taken only in Spring's code, which is loaded before the test begins. */
  private static final class Source extends AbstractRefreshableTargetSource {
    Source inner = this;

    @Override
    protected Object freshTarget() {
      return inner.getRefreshCount();
    }
  }
}
