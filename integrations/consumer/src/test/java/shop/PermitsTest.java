package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.holdup.junit.HoldupExtension;
import dev.holdup.junit.HoldupIgnore;
import io.github.resilience4j.bulkhead.Bulkhead;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HoldupExtension.class)
class PermitsTest {
  private final Semaphore permits = new Semaphore(2);

  @Test
  void keeps() throws Exception {
    permits.acquire(); // permit_leak in keeps
  }

  @Test
  void collected() throws Exception {
    new Semaphore(1).acquire(); // permit_leak in collected
    System.gc();
    Thread.sleep(1200);
  }

  @Test
  void failsOnce() throws Exception {
    Gateway gateway = new Gateway(2);
    for (int i = 0; i < 50_000; i++) {
      gateway.callUnguarded(false);
    }
    assertThrows(IllegalStateException.class, () -> gateway.callUnguarded(true));
    gateway.callUnguarded(false);
  }

  @Test
  void twice() throws Exception {
    permits.acquire();
    permits.release();
    permits.release(); // unmatched_release in twice
  }

  @Test
  void refused() throws Exception {
    Gateway gateway = new Gateway(1);
    gateway.bulkhead.acquire();
    assertFalse(gateway.tryCall());
    gateway.bulkhead.release();
  }

  @Test
  void wrapped() {
    Bulkhead bulkhead = Bulkhead.ofDefaults("wrapped");
    for (int i = 0; i < 5000; i++) {
      bulkhead.executeRunnable(() -> {});
    }
    bulkhead.acquirePermission(); // permit_leak in wrapped
  }

  @Test
  void onThread() throws Exception {
    Work.start(
            () -> {
              permits.acquire(); // permit_leak in onThread
            })
        .join();
  }

  @Test
  void inFuture() {
    CompletableFuture.runAsync(
            () -> {
              permits.acquireUninterruptibly(); // permit_leak in inFuture
            },
            ForkJoinPool.commonPool())
        .join();
  }

  /** On a virtual thread, where the JDK has them. */
  @Test
  void threadPerTask() throws Exception {
    String factory =
        Runtime.version().feature() < 21
            ? "newCachedThreadPool"
            : "newVirtualThreadPerTaskExecutor";
    ExecutorService executor = (ExecutorService) Executors.class.getMethod(factory).invoke(null);
    executor
        .submit(
            () -> {
              permits.acquireUninterruptibly(); // permit_leak in threadPerTask
            })
        .get();
  }

  @Test
  void oneOfTwo() throws Exception {
    permits.acquire(); // permit_leak in oneOfTwo
    permits.acquire();
    releaseInATask();
  }

  private void releaseInATask() {
    CompletableFuture.runAsync(permits::release, ForkJoinPool.commonPool()).join();
  }

  @Test
  void returnsLate() throws Exception {
    permits.acquire();
    new Thread(Work.soon(permits::release)).start();
  }

  @Test
  void busy() throws Exception {
    Gateway gateway = new Gateway(2);
    List<Thread> threads =
        Stream.generate(
                () ->
                    Work.start(
                        () -> {
                          for (int i = 0; i < 20_000; i++) {
                            gateway.call();
                          }
                        }))
            .limit(4)
            .toList();
    for (Thread thread : threads) {
      thread.join();
    }
    assertEquals(2, gateway.bulkhead.availablePermits());
  }

  @Test
  void signals() throws Exception {
    Semaphore done = new Semaphore(0);
    done.release(3);
    done.acquire();
    assertEquals(2, done.availablePermits());
  }

  @Test
  @HoldupIgnore
  void excused() throws Exception {
    permits.acquire();
  }

  @Nested
  @HoldupIgnore("shop.PermitsTest.permits")
  class OneExcused {
    @HoldupIgnore private final Semaphore own = new Semaphore(1);

    @Test
    void byNameAndByField() throws Exception {
      permits.acquire();
      own.acquire();
    }

    @Test
    void another() throws Exception {
      new Semaphore(1).acquire(); // permit_leak in another
    }
  }
}
