package programs.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import programs.Stage;

/**
 * Keeps more of everything than the agent of a small heap has room for, from deep stacks that all
 * differ. Takes the {@link Part}s to fill, in order, and then says how much heap is in use.
 */
@SuppressWarnings("LockNotBeforeTry")
public final class EveryStore {
  /** What fills one store, or a few that go together. */
  @SuppressWarnings("ImmutableEnumChecker") // A step has no state.
  public enum Part {
    /** Sites, names and findings. */
    SCRIPTS(600, EveryStore::script),
    SEMAPHORES(6000, i -> keep(i % 2 == 0 ? reads() : writes()).acquire()),
    /** Permits that are taken by a method reference, so that only a stack shows their line. */
    UNANNOUNCED(700, i -> deep(i, keep(new Semaphore(1))::acquire)),
    PERMITS(400, EveryStore::permits),
    POOLS(500, i -> keep(pool()).borrowObject()),
    BORROWED(10, EveryStore::borrowed),
    EXECUTORS(500, i -> keep(Executors.newFixedThreadPool(1))),
    STAMPS(1500, EveryStore::stamps),
    REFERENCES(4000, EveryStore::reference),
    ORDERS(2000, EveryStore::order),
    ABANDONED(200, i -> Stage.start("quitter", () -> deep(i, keep(lock())::lock)).join()),
    /** The profile's paths, and spans. */
    WAITS(500, i -> EMPTY.tryAcquire(2, 1, TimeUnit.MILLISECONDS)),
    THREADS(1000, EveryStore::thread);

    private final int times;
    private final Step step;

    Part(int times, Step step) {
      this.times = times;
      this.step = step;
    }
  }

  private interface Step {
    void run(int index) throws Exception;
  }

  /** The template. Each copy gets another number. */
  public static final class Script0000 implements Runnable {
    private static final Semaphore SLOTS = new Semaphore(2);
    private final Lock lock = new ReentrantLock();

    @Override
    public synchronized void run() {
      lock.lock();
      SLOTS.acquireUninterruptibly();
      lock.unlock();
    }
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  private static final class Things extends BasePooledObjectFactory<Object> {
    @Override
    public Object create() {
      return new Object();
    }

    @Override
    public PooledObject<Object> wrap(Object thing) {
      return new DefaultPooledObject<>(thing);
    }
  }

  private static final int DEPTH = 70;
  private static final List<Object> KEPT = new ArrayList<>();
  private static final Semaphore EMPTY = new Semaphore(1);

  private EveryStore() {}

  public static void main(String[] arguments) throws Exception {
    for (String name : arguments) {
      Part part = Part.valueOf(name);
      for (int i = 0; i < part.times; i++) {
        int index = i;
        deep(KEPT.size() + i, () -> part.step.run(index));
      }
    }
    Stage.reach("full");
    System.gc();
    Stage.reach("heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  private static <T> T keep(T object) {
    synchronized (KEPT) {
      KEPT.add(object);
    }
    return object;
  }

  /** Runs the work at the end of a call path that no other number has. */
  private static void deep(int number, Stage.Work work) throws Exception {
    descend(number, DEPTH, work);
  }

  @SuppressWarnings("DuplicateBranches") // They differ in their line.
  private static void descend(int path, int depth, Stage.Work work) throws Exception {
    if (depth == 0) {
      work.run();
    } else if ((path >> (depth % 16) & 1) == 0) {
      descend(path, depth - 1, work);
    } else {
      descend(path, depth - 1, work);
    }
  }

  private static Semaphore reads() {
    return new Semaphore(2);
  }

  private static Semaphore writes() {
    return new Semaphore(2);
  }

  private static Lock lock() {
    return new ReentrantLock();
  }

  private static void script(int number) throws Exception {
    try (InputStream file = EveryStore.class.getResourceAsStream("EveryStore$Script0000.class")) {
      String template = new String(file.readAllBytes(), ISO_8859_1);
      String renamed = template.replace("Script0000", "Script%04d".formatted(number + 1));
      Class<?> type = new Loader().define(renamed.getBytes(ISO_8859_1));
      keep((Runnable) type.getConstructor().newInstance()).run();
    }
  }

  private static void permits(int number) throws Exception {
    Semaphore permits = keep(new Semaphore(100));
    for (int i = 0; i < 100; i++) {
      deep(i, permits::acquire);
    }
  }

  private static GenericObjectPool<Object> pool() {
    GenericObjectPoolConfig config = new GenericObjectPoolConfig();
    config.setJmxEnabled(false);
    config.setMaxTotal(1000);
    return new GenericObjectPool<>(new Things(), config);
  }

  private static void borrowed(int number) throws Exception {
    GenericObjectPool<Object> pool = keep(pool());
    for (int i = 0; i < 500; i++) {
      deep(i, () -> keep(pool.borrowObject()));
    }
  }

  private static void stamps(int number) {
    StampedLock lock = keep(new StampedLock());
    for (int i = 0; i < (number < 300 ? 100 : 1); i++) {
      Stage.check(lock.readLock() != 0, "it is free");
    }
  }

  private static void reference(int number) {
    Lock lock = keep(lock());
    Runnable locking = lock::lock;
    locking.run();
    lock.unlock();
  }

  private static void order(int number) {
    Lock outer = keep(lock());
    Lock inner = keep(lock());
    outer.lock();
    inner.lock();
    inner.unlock();
    outer.unlock();
  }

  /** Starts a thread that holds many locks, and waits for good. */
  private static void thread(int number) throws Exception {
    CountDownLatch holding = new CountDownLatch(1);
    Stage.start(
        "holder",
        () -> {
          for (int i = 0; i < 40; i++) {
            keep(lock()).lock();
          }
          holding.countDown();
          deep(number, () -> EMPTY.acquire(2));
        });
    holding.await();
  }
}
