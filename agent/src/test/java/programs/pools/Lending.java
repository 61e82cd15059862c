package programs.pools;

import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.start;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/**
 * Puts each {@link Subject} under load, fills it, times out, cancels, and at last leaks from it.
 * The arguments are pairs: a subject's class, and whether it has traffic during its leak. Each has
 * a thread of its own, and a stage's value is their figures with semicolons between.
 */
public final class Lending {
  private final Subject pool;
  private final boolean traffic;
  private final SynchronousQueue<String> figures = new SynchronousQueue<>();
  private final SynchronousQueue<Boolean> resume = new SynchronousQueue<>();

  private Lending(String subject, boolean traffic) throws ReflectiveOperationException {
    this.pool = Class.forName(subject).asSubclass(Subject.class).getConstructor().newInstance();
    this.traffic = traffic;
  }

  public static void main(String[] arguments) throws Exception {
    List<Lending> all = new ArrayList<>();
    List<String> loaded = new ArrayList<>();
    for (int i = 0; i < arguments.length; i += 2) {
      Lending one = new Lending(arguments[i], Boolean.parseBoolean(arguments[i + 1]));
      all.add(one);
      start("lender", one::run);
      // One at a time, so that no pool's load starves the holders of another's locks.
      loaded.add(one.figures.take());
    }
    reach("loaded", String.join(";", loaded));
    reach("full", advance(all));
    reach("cancelled", advance(all));
    advance(all);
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

  /** Lets each go on to its next report. */
  private static String advance(List<Lending> all) throws InterruptedException {
    for (Lending one : all) {
      one.resume.put(true);
    }
    List<String> reports = new ArrayList<>();
    for (Lending one : all) {
      reports.add(one.figures.take());
    }
    return String.join(";", reports);
  }

  private void report(Object value) throws InterruptedException {
    figures.put(value.toString());
    resume.take();
  }

  private void run() throws Exception {
    load();
    fill();
    if (traffic) {
      start("traffic", this::serve);
    }
    start("upload", this::forget).join();
    report("leaked");
  }

  private void load() throws Exception {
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
    report(loans + " " + pool.inUse() + " " + pool.limit());
  }

  private void fill() throws Exception {
    List<Object> held = slowReport();
    for (int i = 0; i < 2 && pool.timesOut(); i++) {
      check(pool.borrow(250) == null, "a full pool times out");
    }
    // Before anyone else asks: Tomcat's limit counts a thread in, and only then turns it away.
    int inUse = pool.inUse();
    List<Thread> waiters = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      waiters.add(start("waiter", this::giveUp));
    }
    report(inUse + " " + (pool.timesOut() ? 2 : 0));
    for (Thread waiter : waiters) {
      waiter.interrupt();
      waiter.join();
    }
    for (Object borrowed : held) {
      pool.giveBack(borrowed);
    }
    report(pool.inUse());
  }

  private List<Object> slowReport() throws Exception {
    List<Object> held = new ArrayList<>();
    while (held.size() < pool.limit()) {
      held.add(pool.borrow(Subject.LONG));
    }
    return held;
  }

  private void giveUp() {
    try {
      pool.borrow(Subject.LONG);
    } catch (Exception interrupted) {
      return;
    }
    check(false, "an interrupt ends the wait");
  }

  private void serve() throws Exception {
    while (true) {
      pool.giveBack(pool.borrow(Subject.LONG));
      Stage.sleep(2);
    }
  }

  private void forget() throws Exception {
    pool.borrow(Subject.LONG);
  }
}
