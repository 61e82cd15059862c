package programs.clients;

import static programs.Stage.reach;

import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/** Keeps the queue of an exhausted pool full, and counts how the callers are turned away. */
final class Askers {
  /** The room in the pool's queue. */
  static final int QUEUE = 3;

  private final AtomicInteger timeouts = new AtomicInteger();
  private final AtomicInteger rejections = new AtomicInteger();
  private volatile boolean enough;

  private Askers() {}

  static void crowd(Stage.Work borrow, int inUse) throws InterruptedException {
    Askers askers = new Askers();
    Thread crowd = Stage.start("crowd", () -> Stage.together(QUEUE + 1, () -> askers.ask(borrow)));
    reach("full", inUse + " " + QUEUE);
    askers.enough = true;
    crowd.join();
    reach("refused", askers.timeouts + " " + askers.rejections);
  }

  private void ask(Stage.Work borrow) throws Exception {
    while (!enough || rejections.get() == 0) {
      try {
        borrow.run();
        Stage.check(false, "the pool is exhausted");
      } catch (TimeoutException | IllegalStateException | CompletionException e) {
        (e.toString().contains("took longer") ? timeouts : rejections).incrementAndGet();
      }
      Stage.sleep(200);
    }
  }
}
