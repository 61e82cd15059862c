package shop;

import java.util.concurrent.Semaphore;

/** A client with a bulkhead, and the usual mistakes. */
final class Gateway {
  final Semaphore bulkhead;

  Gateway(int permits) {
    bulkhead = new Semaphore(permits);
  }

  void call() throws InterruptedException {
    bulkhead.acquire();
    try {
      Thread.onSpinWait();
    } finally {
      bulkhead.release();
    }
  }

  void callUnguarded(boolean fail) throws InterruptedException {
    bulkhead.acquire(); // permit_leak in failsOnce
    if (fail) {
      throw new IllegalStateException("upstream");
    }
    bulkhead.release();
  }

  boolean tryCall() {
    try {
      return bulkhead.tryAcquire();
    } finally {
      bulkhead.release(); // unmatched_release in refused
    }
  }
}
