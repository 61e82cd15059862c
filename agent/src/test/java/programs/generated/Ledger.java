package programs.generated;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/**
 * The truth about one semaphore. Every permit taken gets an identity here, which the program passes
 * along with the duty to release it. The semaphore, and so the agent, never sees one.
 */
public final class Ledger {
  private final Timeline timeline;
  private long acquisitions;
  private int out;
  private int surplus;
  private long longestNanos;
  private long longestEarlyNanos;
  private long lastEvent = System.nanoTime();

  Ledger(Timeline timeline) {
    this.timeline = timeline;
  }

  /** Records a successful acquire of this many permits. */
  public synchronized Ticket took(int permits) {
    acquisitions++;
    out += permits;
    lastEvent = System.nanoTime();
    return new Ticket(permits, true);
  }

  /** A ticket for permits that were never granted, so that returning any of them is a surplus. */
  public Ticket none(int permits) {
    return new Ticket(permits, false);
  }

  synchronized long acquisitions() {
    return acquisitions;
  }

  synchronized long quietMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastEvent);
  }

  synchronized Truth truth(int available) {
    return new Truth(
        acquisitions,
        out,
        surplus,
        available,
        TimeUnit.NANOSECONDS.toMillis(longestNanos),
        TimeUnit.NANOSECONDS.toMillis(longestEarlyNanos));
  }

  private synchronized void returned(Ticket ticket, int permit) {
    lastEvent = System.nanoTime();
    if (!ticket.held[permit]) {
      surplus++;
      return;
    }
    ticket.held[permit] = false;
    out--;
    long age = lastEvent - ticket.taken;
    longestNanos = Math.max(longestNanos, age);
    if (ticket.early) {
      longestEarlyNanos = Math.max(longestEarlyNanos, age);
    }
  }

  /** The identities of the permits that one acquire took. */
  public final class Ticket {
    private final long taken = System.nanoTime();
    private final boolean early = !timeline.started();
    private final boolean[] held;
    private int size;

    private Ticket(int permits, boolean granted) {
      held = new boolean[permits];
      Arrays.fill(held, granted);
      size = permits;
    }

    /** How many permits the holder has to release. */
    public int size() {
      return size;
    }

    /** Records that one permit is about to be released. */
    public void back(int permit) {
      returned(this, permit);
    }

    /** Records that all the permits are about to be released. */
    public void back() {
      for (int permit = 0; permit < size; permit++) {
        back(permit);
      }
    }

    /** Records that one permit is about to be released for good, ahead of the others. */
    public void shrink() {
      size--;
      back(size);
    }
  }
}
