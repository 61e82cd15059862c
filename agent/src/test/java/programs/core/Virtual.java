package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Virtual threads that hang, for an agent that is there from the start or comes afterwards. */
@SuppressWarnings("LockNotBeforeTry")
public final class Virtual {
  private static final Semaphore EMPTY = new Semaphore(1);
  private static final ReentrantLock LEFT = new ReentrantLock();
  private static final ReentrantLock RIGHT = new ReentrantLock();

  private Virtual() {}

  public static void main(String[] args) throws Exception {
    EMPTY.acquire();
    for (int i = 0; i < 100; i++) {
      virtual("queued-" + i, Virtual::queue);
    }
    CyclicBarrier locks = new CyclicBarrier(2);
    virtual("left", () -> cross(LEFT, RIGHT, locks));
    virtual("right", () -> cross(RIGHT, LEFT, locks));
    CountDownLatch monitors = new CountDownLatch(2);
    Virtual one = new Virtual();
    Virtual other = new Virtual();
    virtual("one", () -> one.call(other, monitors));
    virtual("other", () -> other.call(one, monitors));
    while (EMPTY.getQueueLength() < 100 || !LEFT.hasQueuedThreads() || !RIGHT.hasQueuedThreads()) {
      sleep(10);
    }
    monitors.await();
    sleep(100);
    reach("hung");
  }

  private static void virtual(String name, Stage.Work work) throws ReflectiveOperationException {
    Stage.startVirtual(work).setName(name);
  }

  private static void queue() throws InterruptedException {
    EMPTY.acquire();
  }

  private static void cross(ReentrantLock mine, ReentrantLock theirs, CyclicBarrier both)
      throws Exception {
    mine.lock();
    both.await();
    theirs.lock();
  }

  private synchronized void call(Virtual peer, CountDownLatch both) throws InterruptedException {
    both.countDown();
    both.await();
    peer.answer();
  }

  private synchronized void answer() {}
}
