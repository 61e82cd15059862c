package programs.safety;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import programs.Stage;

/**
 * Runs correct locking code with no stack left, then with one frame more, and so on until it fits.
 *
 * <p>The JDK's own code leaves a lock held at a few depths. Those are counted and then mended, so
 * that any finding afterwards is the agent's invention.
 */
@SuppressWarnings({"InfiniteRecursion", "StaticAssignmentOfThrowable"}) // Overflows are the point.
public final class Overflows {
  /** Far more than a hook's deepest path, whose overflow the caller never sees. */
  private static final int FRAMES = 150;

  /** One try on a fresh lock. Mending says whether the lock was left in the wrong state. */
  private record Probe(Stage.Work deep, BooleanSupplier mend) {}

  private static final List<Probe> ALIVE = new ArrayList<>();

  private static int climb;
  private static Throwable thrown;
  private static int work;

  private Overflows() {}

  public static void main(String[] arguments) throws Exception {
    Map<String, Supplier<Probe>> probes = new LinkedHashMap<>();
    probes.put("block", () -> block(false));
    probes.put("wait", () -> block(true));
    probes.put("method", Overflows::method);
    probes.put("lock", () -> lock(false));
    probes.put("contendedLock", () -> lock(true));
    probes.put("read", Overflows::read);
    probes.put("write", Overflows::write);
    if (Runtime.version().feature() < 25) {
      // Java 25's own await retries for ever when it overflows, with no agent at all.
      probes.put("await", Overflows::await);
    }
    probes.put("semaphore", () -> semaphore(false));
    probes.put("contendedSemaphore", () -> semaphore(true));
    probes.put(
        "create", () -> new Probe(() -> work += new Semaphore(1).availablePermits(), () -> false));

    Map<String, Integer> wrong = new LinkedHashMap<>();
    Runnable all = () -> probes.forEach((name, probe) -> wrong.put(name, sweep(name, probe)));
    Thread diver = new Thread(null, Stage.task(all::run), "diver", 160_000);
    diver.start();
    diver.join();
    // Long enough for a stale entry in the agent's records to pass for a leak.
    Stage.sleep(1500);
    Stage.reach("swept", wrong);
  }

  private static int sweep(String name, Supplier<Probe> fresh) {
    int wrong = 0;
    int overflows = 0;
    // The first try has the whole stack, and links what the JDK links on first use.
    for (int frames = -1; frames <= FRAMES; frames++) {
      Probe probe = fresh.get();
      ALIVE.add(probe);
      climb = frames;
      thrown = null;
      if (frames < 0) {
        Stage.task(probe.deep).run();
      } else {
        dive(probe.deep);
      }
      Stage.check(thrown == null || thrown instanceof StackOverflowError, name + ": " + thrown);
      overflows += thrown == null ? 0 : 1;
      wrong += probe.mend.getAsBoolean() ? 1 : 0;
    }
    Stage.check(overflows > 0 && thrown == null, name + " overflows at first and fits at last");
    return wrong;
  }

  private static void dive(Stage.Work deep) {
    try {
      dive(deep);
    } catch (StackOverflowError bottom) {
      work++;
    }
    if (climb-- == 0) {
      try {
        deep.run();
      } catch (Throwable e) {
        thrown = e;
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Waits for nothing.
  private static Probe block(boolean waits) {
    Object monitor = new Object();
    return new Probe(
        () -> {
          synchronized (monitor) {
            if (waits) {
              monitor.wait(1);
            }
          }
        },
        () -> Thread.holdsLock(monitor));
  }

  private static Probe method() {
    Overflows monitor = new Overflows();
    return new Probe(monitor::count, () -> Thread.holdsLock(monitor));
  }

  private synchronized void count() {
    work++;
  }

  private static Probe lock(boolean contended) {
    ReentrantLock lock = new ReentrantLock();
    Probe probe = under(lock, lock::isHeldByCurrentThread);
    return contended
        ? behindHolder(probe, lock::lock, lock::unlock, lock::hasQueuedThreads)
        : probe;
  }

  private static Probe read() {
    ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    return under(lock.readLock(), () -> lock.getReadHoldCount() > 0);
  }

  private static Probe write() {
    ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    return under(lock.writeLock(), lock::isWriteLockedByCurrentThread);
  }

  private static Probe under(Lock lock, BooleanSupplier held) {
    return new Probe(
        () -> {
          lock.lock();
          try {
            work++;
          } finally {
            lock.unlock();
          }
        },
        () -> undo(held.getAsBoolean(), lock::unlock));
  }

  /** Here the wrong state is a lock that is no longer held. */
  @SuppressWarnings({"WaitNotInLoop", "LockNotBeforeTry"}) // Waits for nothing; mending unlocks.
  private static Probe await() {
    ReentrantLock lock = new ReentrantLock();
    Condition never = lock.newCondition();
    lock.lock();
    return new Probe(
        () -> never.await(1, TimeUnit.MICROSECONDS),
        () -> !undo(lock.isHeldByCurrentThread(), lock::unlock));
  }

  private static Probe semaphore(boolean contended) {
    Semaphore permits = new Semaphore(1);
    Probe probe =
        new Probe(
            () -> {
              permits.acquire();
              try {
                work++;
              } finally {
                permits.release();
              }
            },
            () -> undo(permits.availablePermits() == 0, permits::release));
    return contended
        ? behindHolder(
            probe, permits::acquireUninterruptibly, permits::release, permits::hasQueuedThreads)
        : probe;
  }

  /** Another thread holds the lock until the probe has queued or given up. */
  private static Probe behindHolder(
      Probe probe, Runnable take, Runnable give, BooleanSupplier queued) {
    Thread holder =
        Stage.start(
            "holder",
            () -> {
              take.run();
              while (!queued.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(100_000);
              }
              give.run();
            });
    while (holder.getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(50_000);
    }
    return new Probe(
        probe.deep,
        () -> {
          holder.interrupt();
          Stage.task(holder::join).run();
          return probe.mend.getAsBoolean();
        });
  }

  private static boolean undo(boolean held, Runnable release) {
    if (held) {
      release.run();
    }
    return held;
  }
}
