package programs.stalls;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.StampedLock;
import org.springframework.util.ConcurrencyThrottleSupport;
import programs.Stage;

/** Hangs in cycles that another thread could in principle end, although none will. */
public final class LooseCycles {
  private static final Semaphore DISK = new Semaphore(1);
  private static final Semaphore NETWORK = new Semaphore(1);
  private static final StampedLock INDEX = new StampedLock();
  private static final Throttle REPORTS = new Throttle();
  private static final CyclicBarrier BOTH = new CyclicBarrier(2);

  @SuppressWarnings("serial")
  private static final class Throttle extends ConcurrencyThrottleSupport {
    void around(Stage.Work work) throws Exception {
      beforeAccess();
      try {
        work.run();
      } finally {
        afterAccess();
      }
    }
  }

  private LooseCycles() {}

  public static void main(String[] arguments) {
    Stage.start("upload", LooseCycles::upload);
    Stage.start("download", LooseCycles::download);
    Stage.start("indexer", LooseCycles::rebuild);
    REPORTS.setConcurrencyLimit(1);
    Stage.start("reporter", () -> REPORTS.around(LooseCycles::appendix));
    Stage.reach("hung");
  }

  private static void upload() throws Exception {
    DISK.acquire();
    try {
      BOTH.await();
      NETWORK.acquire();
      NETWORK.release();
    } finally {
      DISK.release();
    }
  }

  private static void download() throws Exception {
    NETWORK.acquire();
    try {
      BOTH.await();
      DISK.acquire();
      DISK.release();
    } finally {
      NETWORK.release();
    }
  }

  private static void rebuild() {
    long stamp = INDEX.writeLock();
    try {
      lookUp();
    } finally {
      INDEX.unlockWrite(stamp);
    }
  }

  private static void lookUp() {
    long stamp = INDEX.readLock();
    INDEX.unlockRead(stamp);
  }

  private static void appendix() throws Exception {
    REPORTS.around(() -> {});
  }
}
