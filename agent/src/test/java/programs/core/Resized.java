package programs.core;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import programs.Stage;

/** A hot semaphore that is resized through the same two lines as its callers use. */
public final class Resized {
  private static final int CALLS = 200_000;
  private static final Semaphore SLOTS = new Semaphore(8);

  private Resized() {}

  public static void main(String[] arguments) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    int rounds = 0;
    for (long end = System.nanoTime() + 1_000_000_000; System.nanoTime() < end; rounds++) {
      for (int i = 0; i < CALLS; i++) {
        take();
        give();
      }
      resize(-3);
      resize(3);
    }
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    resize(-3);
    resize(1);
    Stage.reach("resized", bytes / rounds / CALLS);
  }

  private static void resize(int by) {
    IntStream.range(0, -by).forEach(one -> take());
    IntStream.range(0, by).forEach(one -> give());
  }

  private static void take() {
    SLOTS.acquireUninterruptibly();
  }

  private static void give() {
    SLOTS.release();
  }
}
