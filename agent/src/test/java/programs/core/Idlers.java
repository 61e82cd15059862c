package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;

import programs.Stage;

/** Hot monitors whose threads spend their time in {@code Object.wait}. */
@SuppressWarnings("WaitNotInLoop")
public final class Idlers {
  private static final Object WORK = new Object();
  private static final Object OUTER = new Object();

  private Idlers() {}

  public static void main(String[] args) throws Exception {
    if (args[0].equals("holder")) {
      holderAmongIdlers();
    } else {
      holdSpentWaiting();
    }
  }

  private static void holderAmongIdlers() throws ReflectiveOperationException {
    for (int i = 0; i < 10; i++) {
      virtual("idle-" + i, Idlers::idle);
    }
    virtual(
        "busy",
        () -> {
          heat(() -> work(0));
          virtual("blocked", Idlers::waitForTheWork);
          work(600_000);
        });
    reach("started");
  }

  private static void waitForTheWork() {
    sleep(200);
    work(0);
  }

  private static void idle() throws InterruptedException {
    synchronized (WORK) {
      WORK.wait();
    }
  }

  private static void work(long millis) {
    synchronized (WORK) {
      if (millis > 0) {
        sleep(millis);
      }
    }
  }

  private static void holdSpentWaiting() throws Exception {
    heat(
        () -> {
          pollUnderOuter(0);
          poll(WORK, false);
        });
    pollUnderOuter(100);
    reach("done");
  }

  private static void pollUnderOuter(int times) throws InterruptedException {
    synchronized (OUTER) {
      for (int i = 0; i < times; i++) {
        poll(new Object(), true);
      }
    }
  }

  private static void poll(Object monitor, boolean waits) throws InterruptedException {
    synchronized (monitor) {
      if (waits) {
        monitor.wait(3);
      }
    }
  }

  private static void heat(Stage.Work step) throws Exception {
    for (long end = System.nanoTime() + 1_500_000_000L; System.nanoTime() - end < 0; ) {
      step.run();
    }
  }

  private static void virtual(String name, Stage.Work work) throws ReflectiveOperationException {
    Stage.startVirtual(work).setName(name);
  }
}
