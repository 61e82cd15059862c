package programs.detail.lib;

import java.util.concurrent.atomic.AtomicBoolean;

/** Stands for a library's class that has only monitors. */
public final class Store {
  private final Object index = new Object();

  public synchronized void inMethod(Runnable work) {
    work.run();
  }

  public void inBlock(Runnable work) {
    synchronized (index) {
      work.run();
    }
  }

  /** A frame that is running when its class is rewritten keeps its old code. */
  public void loop(AtomicBoolean running, Runnable work) {
    while (running.get()) {
      synchronized (index) {
        work.run();
      }
    }
  }

  /** Another class that takes the same monitor, and at which nobody ever waits. */
  public final class Cleaner {
    public void clean(Runnable work) {
      synchronized (index) {
        work.run();
      }
    }
  }
}
