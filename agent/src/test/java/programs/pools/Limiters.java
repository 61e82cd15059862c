package programs.pools;

import static programs.Stage.reach;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Home-made limits whose returns do not bring back what was lent. Only one line leaks. */
public final class Limiters {
  /** Counts, in static methods, and may say no. */
  static final class Slots {
    private static int free = 3;

    static synchronized boolean enter() {
      return free > 0 && free-- > 0;
    }

    static synchronized void leave() {
      free++;
    }

    private Slots() {}
  }

  /** Lends a future, and is given its value. */
  static final class Later {
    private final Deque<Object> free = new ArrayDeque<>();

    CompletableFuture<Object> take() {
      return CompletableFuture.completedFuture(free.isEmpty() ? new Object() : free.pop());
    }

    void put(Object value) {
      if (value != null) {
        free.push(value);
      }
    }
  }

  /** Gives itself back. */
  static final class Lease implements AutoCloseable {
    static Lease open() {
      return new Lease();
    }

    @Override
    public void close() {}
  }

  private static final Later later = new Later();

  private Limiters() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 10; i++) {
      if (Slots.enter()) {
        Slots.leave();
      }
      later.put(later.take().join());
      later.put(null);
      Lease.open().close();
    }
    for (int i = 0; i < 5; i++) {
      forget();
    }
    System.gc();
    reach("done");
  }

  private static void forget() {
    Slots.enter();
  }
}
