package programs.pools;

import static programs.Stage.reach;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hc.core5.io.ModalCloseable;
import org.apache.hc.core5.pool.StrictConnPool;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import programs.Stage;
import reactor.core.publisher.Mono;
import reactor.pool.AllocationStrategy;
import reactor.pool.Pool;
import reactor.pool.PoolBuilder;

/**
 * Overrides what the agent might call on executors, queues, pools, threads and locks, holds threads
 * up at each, and notes every such call that comes from one of the agent's threads.
 */
@SuppressWarnings({"serial", "SuperCallToObjectMethod"})
public final class Overriding {
  private static final Set<String> calls = new ConcurrentSkipListSet<>();
  private static final CountDownLatch never = new CountDownLatch(1);
  private static final Set<Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());

  private Overriding() {}

  private static <T> T noted(String method, T result) {
    if (Thread.currentThread().getName().startsWith("holdup-")) {
      calls.add(method);
    }
    return result;
  }

  public static void main(String[] arguments) throws Exception {
    fill(transfer());
    fill(wrapped());
    fill(decorated());
    fill(jetty());
    Executor ranked = ranked();
    fill(ranked);
    Stage.start("ranking", () -> ranked.execute(new Slow()));
    pools();
    locks();
    reach("stuck");
    reach("calls", calls);
  }

  /** One task runs, and three are queued. */
  private static void fill(Executor executor) throws InterruptedException {
    CountDownLatch running = new CountDownLatch(1);
    executor.execute(
        Stage.task(
            () -> {
              running.countDown();
              never.await();
            }));
    running.await();
    for (int i = 0; i < 3; i++) {
      executor.execute(() -> {});
    }
  }

  private static Executor transfer() {
    BlockingQueue<Runnable> queue =
        new LinkedTransferQueue<>() {
          @Override
          public int size() {
            return noted("size", super.size());
          }
        };
    return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue, OwnThread::new);
  }

  @SuppressWarnings("unchecked") // It passes each call on to a queue of that type.
  private static Executor wrapped() {
    BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    InvocationHandler forward =
        (self, method, arguments) -> method.invoke(noted(method.getName(), tasks), arguments);
    return new ThreadPoolExecutor(
        1,
        1,
        0,
        TimeUnit.SECONDS,
        (BlockingQueue<Runnable>) proxy(BlockingQueue.class, forward),
        OwnThread::new);
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Overriding.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** Its comparator never returns for a {@link Slow} task, and so keeps the queue's lock. */
  private static Executor ranked() {
    BlockingQueue<Runnable> queue =
        new PriorityBlockingQueue<>(
            8,
            (one, other) -> {
              Stage.sleep(one instanceof Slow || other instanceof Slow ? Long.MAX_VALUE : 0);
              return noted("compare", 0);
            });
    return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
  }

  private static Executor decorated() {
    return new ScheduledThreadPoolExecutor(1) {
      @Override
      protected <V> RunnableScheduledFuture<V> decorateTask(
          Runnable work, RunnableScheduledFuture<V> task) {
        return new Decorated<>(task);
      }
    };
  }

  private static Executor jetty() throws Exception {
    QueuedThreadPool pool =
        new QueuedThreadPool(1, 1) {
          @Override
          public int getMaxThreads() {
            return noted("getMaxThreads", super.getMaxThreads());
          }

          @Override
          public int getIdleThreads() {
            return noted("getIdleThreads", super.getIdleThreads());
          }
        };
    QueuedThreadPool.class.getMethod("setReservedThreads", int.class).invoke(pool, 0);
    pool.start();
    return pool;
  }

  private static void pools() throws Exception {
    StrictConnPool<Key, ModalCloseable> routes = new StrictConnPool<>(5, 10);
    routes.setMaxPerRoute(new Key(), 2);
    kept.add(routes);
    kept.add(routes.lease(new Key(), null).get());

    InvocationHandler one = (self, method, arguments) -> noted(method.getName(), 1);
    Object builder =
        PoolBuilder.from(Mono.just("connection"))
            .allocationStrategy(proxy(AllocationStrategy.class, one));
    Pool<?> pool = (Pool<?>) PoolBuilder.class.getMethod("buildPool").invoke(builder);
    kept.add(pool);
    kept.add(pool.acquire().block());
  }

  /** A thread waits at a monitor, a lock, a semaphore, a future and a join. */
  private static void locks() throws InterruptedException {
    Key monitor = new Key();
    ReentrantLock lock =
        new ReentrantLock() {
          @Override
          public boolean isLocked() {
            return noted("isLocked", super.isLocked());
          }

          @Override
          protected Thread getOwner() {
            return noted("getOwner", super.getOwner());
          }
        };
    Semaphore permits =
        new Semaphore(1) {
          @Override
          public int availablePermits() {
            return noted("availablePermits", super.availablePermits());
          }
        };
    CountDownLatch holding = new CountDownLatch(1);
    FutureTask<Void> future =
        new FutureTask<>(
            () -> {
              synchronized (monitor) {
                lock.lock();
                permits.acquire();
                holding.countDown();
                never.await();
                return null;
              }
            }) {
          @Override
          public boolean isDone() {
            return noted("isDone", super.isDone());
          }
        };
    Thread holder = new OwnThread(future);
    holder.start();
    holding.await();
    for (Stage.Work work :
        new Stage.Work[] {
          lock::lock, permits::acquire, future::get, holder::join, () -> enter(monitor)
        }) {
      new OwnThread(Stage.task(work)).start();
    }
  }

  private static void enter(Object monitor) {
    synchronized (monitor) {
      calls.add("entered a monitor that is held for good");
    }
  }

  private static final class Slow implements Runnable {
    @Override
    public void run() {}
  }

  private static final class Key {
    @Override
    public int hashCode() {
      return noted("Key.hashCode", 7);
    }

    @Override
    public boolean equals(Object other) {
      return noted("Key.equals", other instanceof Key);
    }

    @Override
    public String toString() {
      return noted("Key.toString", "key");
    }
  }

  private static final class OwnThread extends Thread {
    OwnThread(Runnable work) {
      super(work);
    }

    @Override
    public State getState() {
      return noted("getState", State.NEW);
    }

    @Override
    public StackTraceElement[] getStackTrace() {
      return noted("getStackTrace", new StackTraceElement[0]);
    }

    @Override
    public int hashCode() {
      return noted("Thread.hashCode", super.hashCode());
    }

    @Override
    public boolean equals(Object other) {
      return noted("Thread.equals", super.equals(other));
    }

    @Override
    public String toString() {
      return noted("Thread.toString", "thread");
    }
  }

  private static final class Decorated<V> extends FutureTask<V>
      implements RunnableScheduledFuture<V> {
    private final RunnableScheduledFuture<V> task;

    Decorated(RunnableScheduledFuture<V> task) {
      super(task, null);
      this.task = task;
    }

    @Override
    public boolean isPeriodic() {
      return false;
    }

    @Override
    public long getDelay(TimeUnit unit) {
      return noted("getDelay", task.getDelay(unit));
    }

    @Override
    public int compareTo(Delayed other) {
      return noted("compareTo", task.compareTo(other));
    }
  }
}
