package programs.core;

import java.util.List;
import programs.Stage;

/** Queues for one monitor through its own method and through a field, in either order. */
public final class TwoRoutes {
  static class Account {
    private int deposits;

    synchronized int deposit() {
      return ++deposits;
    }
  }

  private static final Account ACCOUNT = new Account() {};
  private static final Object PLAIN = new Object();
  private static int audits;

  private TwoRoutes() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("method")) {
      ACCOUNT.deposit();
    } else {
      audit();
    }
    List<Thread> waiters = List.of(new Thread(ACCOUNT::deposit), new Thread(TwoRoutes::audit));
    synchronized (ACCOUNT) {
      waiters.forEach(Thread::start);
      Stage.reach("queued");
    }
    for (Thread waiter : waiters) {
      waiter.join();
    }
    synchronized (PLAIN) {
      Stage.reach("done", audits);
    }
  }

  private static void audit() {
    synchronized (ACCOUNT) {
      audits++;
    }
  }
}
