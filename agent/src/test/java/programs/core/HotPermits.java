package programs.core;

import static programs.Stage.reach;
import static programs.Stage.start;
import static programs.Stage.together;

import io.github.resilience4j.bulkhead.Bulkhead;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/** Semaphores that are far too hot to record, whose permits come back in each way that there is. */
public final class HotPermits {
  public static final int CALLS = 1_500_000;

  private static final int THREADS = 3;
  private static final int IN_FLIGHT = 8;
  private static final Semaphore DIRECT = new Semaphore(2);
  private static final Semaphore LEASED = new Semaphore(9);
  private static final Semaphore PIPELINED = new Semaphore(64);
  private static final Semaphore PASSED = new Semaphore(1000);
  private static final Bulkhead BULKHEAD = Bulkhead.ofDefaults("hot");

  private HotPermits() {}

  public static void main(String[] args) throws Exception {
    together(
        THREADS,
        () -> {
          for (int i = 0; i < CALLS / THREADS; i++) {
            direct();
            leased(false);
            BULKHEAD.executeRunnable(() -> {});
          }
          pipeline(CALLS / THREADS, 0);
        });
    pass();
    Stage.sleep(2500);
    reach("correct");
    for (int i = 0; i < CALLS; i++) {
      leased(i == CALLS / 2);
    }
    pipeline(CALLS, 1);
    reach("faulty");
  }

  private static void direct() throws InterruptedException {
    DIRECT.acquire();
    DIRECT.release();
  }

  private static void leased(boolean forgets) throws InterruptedException {
    take(LEASED);
    if (!forgets) {
      give(LEASED);
    }
  }

  /** As on an event loop: each reply is for a request of several turns ago. */
  private static void pipeline(int calls, int extra) throws InterruptedException {
    for (int i = 0; i < calls + IN_FLIGHT + extra; i++) {
      if (i >= IN_FLIGHT) {
        give(PIPELINED);
      }
      if (i < calls) {
        take(PIPELINED);
      }
    }
  }

  private static void pass() throws InterruptedException {
    AtomicInteger sent = new AtomicInteger();
    Thread receiver =
        start(
            "receiver",
            () -> {
              for (int received = 0; received < CALLS; received++) {
                while (sent.get() == received) {
                  Thread.onSpinWait();
                }
                give(PASSED);
              }
            });
    for (int i = 0; i < CALLS; i++) {
      take(PASSED);
      sent.incrementAndGet();
    }
    receiver.join();
  }

  private static void take(Semaphore permits) throws InterruptedException {
    permits.acquire();
  }

  private static void give(Semaphore permits) {
    permits.release();
  }
}
