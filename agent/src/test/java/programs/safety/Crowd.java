package programs.safety;

import static programs.Stage.reach;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import programs.Stage;

/**
 * Thousands of threads that wait for one kind of lock. Takes a {@link Guard}, a {@link Shape}, the
 * number of threads, and "platform" or "virtual".
 */
public final class Crowd {
  /** What the threads wait for. */
  public enum Guard {
    SEMAPHORE,
    LOCK,
    READ_WRITE,
    BLOCK,
    METHOD
  }

  /** How they wait. */
  public enum Shape {
    /** All but one behind a holder that never lets go. */
    QUEUED,
    /** Each holds one and asks for the next one's. With a semaphore, for a second permit. */
    DEADLOCKED,
    /** A hundred to a lock, which each holds for 5 ms, again and again. */
    CONTENDED,
    /** Half wait for permits, whose holders wait for tasks, of which those that run are queued. */
    CHAINED
  }

  private static final int THREADS_A_LOCK = 100;
  private static final long SMALL_STACK = 256 * 1024;

  private final Semaphore semaphore;
  private final ReentrantLock lock = new ReentrantLock();
  private final ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
  private final Object monitor = new Object();
  private final Guard guard;

  private Crowd(Guard guard, int permits) {
    this.guard = guard;
    semaphore = new Semaphore(guard == Guard.SEMAPHORE ? permits : 0);
  }

  public static void main(String[] args) throws Exception {
    Guard guard = Guard.valueOf(args[0]);
    int count = Integer.parseInt(args[2]);
    List<Stage.Work> work =
        switch (Shape.valueOf(args[1])) {
          case QUEUED -> queued(guard, count);
          case DEADLOCKED -> deadlocked(guard, count);
          case CONTENDED -> contended(guard, count);
          case CHAINED -> chained(guard, count);
        };
    for (Stage.Work one : work) {
      start(one, args[3].equals("virtual"));
    }
    reach("started");
    System.gc();
    reach("heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  private static List<Stage.Work> queued(Guard guard, int count) {
    Crowd only = new Crowd(guard, 1);
    CountDownLatch held = new CountDownLatch(1);
    List<Stage.Work> work = new ArrayList<>();
    work.add(
        () ->
            only.under(
                true,
                () -> {
                  held.countDown();
                  new CountDownLatch(1).await();
                }));
    for (int i = 1; i < count; i++) {
      // Readers queue only behind a writer.
      boolean reads = i > count / 10;
      work.add(
          () -> {
            held.await();
            while (reads && guard == Guard.READ_WRITE && !only.readWrite.hasQueuedThreads()) {
              Thread.sleep(10);
            }
            only.under(reads, () -> {});
          });
    }
    return work;
  }

  private static List<Stage.Work> deadlocked(Guard guard, int count) throws Exception {
    Crowd shared = new Crowd(guard, count);
    shared.under(false, () -> {});
    List<Crowd> ring =
        Stream.generate(() -> guard == Guard.SEMAPHORE ? shared : new Crowd(guard, 1))
            .limit(count)
            .toList();
    CountDownLatch all = new CountDownLatch(count);
    return IntStream.range(0, count)
        .<Stage.Work>mapToObj(
            i ->
                () ->
                    ring.get(i)
                        .under(
                            true,
                            () -> {
                              all.countDown();
                              all.await();
                              ring.get((i + 1) % count).under(false, () -> {});
                            }))
        .toList();
  }

  private static List<Stage.Work> contended(Guard guard, int count) {
    List<Crowd> locks =
        Stream.generate(() -> new Crowd(guard, 1)).limit(count / THREADS_A_LOCK).toList();
    CountDownLatch all = new CountDownLatch(count);
    return IntStream.range(0, count)
        .<Stage.Work>mapToObj(
            i ->
                () -> {
                  all.countDown();
                  all.await();
                  while (true) {
                    locks.get(i % locks.size()).under(false, () -> Thread.sleep(5));
                  }
                })
        .toList();
  }

  private static List<Stage.Work> chained(Guard guard, int count) {
    List<Stage.Work> queue = queued(guard, count);
    Crowd door = new Crowd(Guard.SEMAPHORE, count / 2);
    ExecutorService workers = Executors.newFixedThreadPool(THREADS_A_LOCK);
    List<Stage.Work> work = new ArrayList<>(queue.subList(0, 1));
    for (Stage.Work task : queue.subList(1, count - THREADS_A_LOCK)) {
      work.add(() -> door.withPermit(CompletableFuture.runAsync(Stage.task(task), workers)::join));
    }
    return work;
  }

  private static void start(Stage.Work work, boolean virtual) throws ReflectiveOperationException {
    if (virtual) {
      Stage.startVirtual(work);
    } else {
      Thread thread = new Thread(null, Stage.task(work), "member", SMALL_STACK);
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void under(boolean reads, Stage.Work work) throws Exception {
    switch (guard) {
      case SEMAPHORE -> withPermit(work);
      case LOCK -> locked(work);
      case READ_WRITE -> {
        if (reads) {
          reading(work);
        } else {
          writing(work);
        }
      }
      case BLOCK -> inBlock(work);
      case METHOD -> inMethod(work);
    }
  }

  private void withPermit(Stage.Work work) throws Exception {
    semaphore.acquire();
    try {
      work.run();
    } finally {
      semaphore.release();
    }
  }

  private void locked(Stage.Work work) throws Exception {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }

  private void reading(Stage.Work work) throws Exception {
    readWrite.readLock().lock();
    try {
      work.run();
    } finally {
      readWrite.readLock().unlock();
    }
  }

  private void writing(Stage.Work work) throws Exception {
    readWrite.writeLock().lock();
    try {
      work.run();
    } finally {
      readWrite.writeLock().unlock();
    }
  }

  private void inBlock(Stage.Work work) throws Exception {
    synchronized (monitor) {
      work.run();
    }
  }

  private synchronized void inMethod(Stage.Work work) throws Exception {
    work.run();
  }
}
