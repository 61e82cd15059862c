package programs.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Keeps things and gives them back in a chosen order, except that none is passed over for long. */
public final class Shelf<T> {
  private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Which thing comes off the shelf next. */
  public enum Order {
    FIFO,
    LIFO,
    RANDOM
  }

  private record Entry<T>(T thing, long since) {}

  private final List<Entry<T>> entries = new ArrayList<>();
  private final Order order;

  Shelf(Order order) {
    this.order = order;
  }

  public synchronized void add(T thing) {
    entries.add(new Entry<>(thing, System.nanoTime()));
  }

  public synchronized int size() {
    return entries.size();
  }

  public synchronized T next() {
    boolean overdue = System.nanoTime() - entries.get(0).since() > OVERDUE_NANOS;
    int index =
        switch (overdue ? Order.FIFO : order) {
          case FIFO -> 0;
          case LIFO -> entries.size() - 1;
          case RANDOM -> ThreadLocalRandom.current().nextInt(entries.size());
        };
    return entries.remove(index).thing();
  }
}
