package programs.pools;

import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.start;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/** Puts one {@link Subject} under load, fills it, times out, cancels, and at last leaks from it. */
public final class Lending {
  private static Subject pool;

  private Lending() {}

  public static void main(String[] arguments) throws Exception {
    pool = Class.forName(arguments[0]).asSubclass(Subject.class).getConstructor().newInstance();
    load();
    fill();
    if (Boolean.parseBoolean(arguments[1])) {
      start("traffic", Lending::serve);
    }
    start("upload", Lending::forget).join();
    start(
        "collector",
        () -> {
          while (true) {
            System.gc();
            Stage.sleep(1000);
          }
        });
    reach("leaked");
  }

  private static void load() throws Exception {
    // Alone, since a first borrow may load a driver under the pool's monitor, which is a long hold.
    pool.giveBack(pool.borrow(Subject.LONG));
    AtomicInteger loans = new AtomicInteger(1);
    Stage.together(
        2 * Subject.SIZE,
        () -> {
          for (int i = 1; i <= 60; i++) {
            Object borrowed = pool.borrow(Subject.LONG);
            loans.incrementAndGet();
            Stage.sleep(i % 2);
            pool.giveBack(borrowed);
          }
        });
    // Not under load, where old versions of commons-pool2 lose count by themselves.
    for (Object borrowed : slowReport()) {
      pool.evict(borrowed);
      loans.incrementAndGet();
    }
    reach("loaded", loans + " " + pool.inUse() + " " + pool.limit());
  }

  private static void fill() throws Exception {
    List<Object> held = slowReport();
    for (int i = 0; i < 2 && pool.timesOut(); i++) {
      check(pool.borrow(250) == null, "a full pool times out");
    }
    // Before anyone else asks: Tomcat's limit counts a thread in, and only then turns it away.
    int inUse = pool.inUse();
    List<Thread> waiters = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      waiters.add(start("waiter", Lending::giveUp));
    }
    reach("full", inUse + " " + (pool.timesOut() ? 2 : 0));
    for (Thread waiter : waiters) {
      waiter.interrupt();
      waiter.join();
    }
    for (Object borrowed : held) {
      pool.giveBack(borrowed);
    }
    reach("cancelled", pool.inUse());
  }

  private static List<Object> slowReport() throws Exception {
    List<Object> held = new ArrayList<>();
    while (held.size() < pool.limit()) {
      held.add(pool.borrow(Subject.LONG));
    }
    return held;
  }

  private static void giveUp() {
    try {
      pool.borrow(Subject.LONG);
    } catch (Exception interrupted) {
      return;
    }
    check(false, "an interrupt ends the wait");
  }

  private static void serve() throws Exception {
    while (true) {
      pool.giveBack(pool.borrow(Subject.LONG));
      Stage.sleep(2);
    }
  }

  private static void forget() throws Exception {
    pool.borrow(Subject.LONG);
  }
}
