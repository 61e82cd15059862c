package programs.export;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import programs.Stage;

/** Callers queue behind one whose upstream never answers. They still do when the program ends. */
public final class Stalling {
  private static final Semaphore SLOTS = new Semaphore(1);
  private static final CountDownLatch ASKED = new CountDownLatch(1);

  private Stalling() {}

  public static void main(String[] args) throws Exception {
    Stage.start("payer", () -> withSlot(Stalling::askUpstream));
    ASKED.await();
    for (int i = 0; i < 6; i++) {
      Stage.start("http-" + i, Stalling::browse);
    }
    Stage.reach("stalled");
  }

  private static void browse() throws Exception {
    withSlot(() -> {});
  }

  private static void askUpstream() throws InterruptedException {
    ASKED.countDown();
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void withSlot(Stage.Work work) throws Exception {
    SLOTS.acquire();
    try {
      work.run();
    } finally {
      SLOTS.release();
    }
  }
}
