package programs.instrument;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdup.base.config.Scope;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Recorder;
import dev.holdup.instrument.Instrumenter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.state.site.Sites;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;

/**
 * Its own agent, with a recorder that only lists what it is told. Makes each call of the JDK's
 * locks and prints {@code name: result | events}. The arguments are a mode ({@code listen}, {@code
 * throw} or {@code uninstall}) and the kinds to watch.
 */
@SuppressWarnings({"LockNotBeforeTry", "WaitNotInLoop"})
public final class JdkCalls {
  private static final List<String> events = new ArrayList<>();
  private static final Set<String> OF_CALL_SITES =
      Set.of("locking", "calling", "creating", "introduce", "keptPermits");
  private static Instrumentation instrumentation;
  private static volatile Thread listened;

  private interface Action {
    void run() throws Exception;
  }

  private static final class Shrinkable extends Semaphore {
    Shrinkable() {
      super(3);
    }

    void shrink() {
      reducePermits(2);
    }
  }

  private JdkCalls() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] arguments) throws Exception {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    Arrays.stream(arguments).skip(1).map(Kind::valueOf).forEach(kinds::add);
    Scope scope = new Scope(List.of(JdkCalls.class.getName()), List.of());
    Tuning tuning =
        new Tuning(
            kinds,
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            scope,
            true,
            false,
            1,
            Map.of(),
            List.of());
    Instrumenter instrumenter =
        new Instrumenter(
            instrumentation,
            tuning,
            new Sites(1),
            new Adapters(tuning, 0),
            new Health(""),
            new Log(System.err::println));
    instrumenter.install((done, total) -> {});
    if (arguments[0].equals("uninstall")) {
      instrumenter.uninstall();
    }
    Hooks.recorder = recorder(arguments[0].equals("throw"));
    Cells.watch(Cells.UNMET, 1);
    semaphores();
    for (boolean fair : new boolean[] {false, true}) {
      Lock lock = new ReentrantLock(fair);
      ReentrantReadWriteLock both = new ReentrantReadWriteLock(fair);
      locks("lock", lock, lock);
      locks("read", both.readLock(), both.writeLock());
      both = new ReentrantReadWriteLock(fair);
      locks("write", both.writeLock(), both.readLock());
    }
    fairness();
    waits();
    System.out.println("errors: " + (Hooks.errors > 0));
  }

  private static Recorder recorder(boolean throwing) {
    return (Recorder)
        Proxy.newProxyInstance(
            JdkCalls.class.getClassLoader(),
            new Class<?>[] {Recorder.class},
            (proxy, method, values) -> {
              String name = method.getName();
              if (method.getReturnType() == long.class) {
                return 0L;
              }
              if (Thread.currentThread() != listened || OF_CALL_SITES.contains(name)) {
                return null;
              }
              if (throwing) {
                throw new OutOfMemoryError();
              }
              StringBuilder event = new StringBuilder(name);
              for (Object value : values) {
                if (value instanceof Integer || value instanceof Boolean) {
                  event.append(' ').append(value);
                }
              }
              events.add(event.toString());
              return null;
            });
  }

  private static void semaphores() {
    show("create", () -> new Semaphore(2, true).availablePermits());
    Semaphore permits = new Semaphore(3);
    run("acquire", () -> permits.acquire(2));
    show("try", permits::tryAcquire);
    show("try empty", permits::tryAcquire);
    show("try zero", () -> permits.tryAcquire(0, MILLISECONDS));
    show("try timed", () -> permits.tryAcquire(2, 1, MILLISECONDS));
    run("release", () -> permits.release(3));
    show("try timed free", () -> permits.tryAcquire(1, MILLISECONDS));
    run("negative acquire", () -> permits.acquire(-1));
    run("negative release", () -> permits.release(-1));
    show("null unit", () -> permits.tryAcquire(1, null));
    run("overflow", () -> permits.release(Integer.MAX_VALUE));
    Thread.currentThread().interrupt();
    run("uninterruptibly", permits::acquireUninterruptibly);
    run("interrupted", permits::acquire);
    show("drain", permits::drainPermits);
    whenParked(Thread::interrupt);
    run("interrupted in queue", permits::acquire);
    whenParked(thread -> permits.release(2));
    run("queued", () -> permits.acquireUninterruptibly(2));
    show("left", permits::availablePermits);
    run("reduce", new Shrinkable()::shrink);
  }

  private static void locks(String name, Lock lock, Lock conflicting) throws Exception {
    run(name + " lock", lock::lock);
    run(name + " again", lock::lockInterruptibly);
    show(name + " try", lock::tryLock);
    show(name + " try timed", () -> lock.tryLock(1, MILLISECONDS));
    for (int i = 0; i < 4; i++) {
      run(name + " unlock", lock::unlock);
    }
    run(name + " unlock unheld", lock::unlock);
    Thread.currentThread().interrupt();
    run(name + " interrupted", lock::lockInterruptibly);
    Thread holder = new Thread(conflicting::lock);
    holder.start();
    holder.join();
    show(name + " rejected", lock::tryLock);
    show(name + " timeout", () -> lock.tryLock(1, MILLISECONDS));
  }

  private static void fairness() throws Exception {
    Semaphore permits = new Semaphore(1, true);
    Thread first = parked(() -> permits.acquireUninterruptibly(2));
    show("fair semaphore", () -> permits.tryAcquire(1, MILLISECONDS));
    permits.release();
    first.join();

    Lock lock = new ReentrantLock(true);
    lock.lock();
    List<String> order = new ArrayList<>();
    Thread next =
        parked(
            () -> {
              lock.lock();
              order.add("queued");
              lock.unlock();
            });
    run("fair re-entry", lock::lock);
    lock.unlock();
    lock.unlock();
    lock.lock();
    order.add("late");
    next.join();
    show("fair order", () -> order);
  }

  private static void waits() {
    for (Lock lock : List.of(new ReentrantLock(), new ReentrantReadWriteLock().writeLock())) {
      lock.lock();
      show("await", () -> lock.newCondition().await(1, MILLISECONDS));
      Thread.currentThread().interrupt();
      run("await interrupted", () -> lock.newCondition().await());
    }
    Object monitor = new Object();
    synchronized (monitor) {
      run("wait millis", () -> monitor.wait(1));
      run("wait nanos", () -> monitor.wait(1, 1));
      Thread.currentThread().interrupt();
      run("wait interrupted", () -> monitor.wait());
    }
  }

  private static Thread parked(Runnable task) {
    Thread thread = new Thread(task);
    thread.start();
    awaitParking(thread);
    return thread;
  }

  private static void whenParked(Consumer<Thread> action) {
    Thread caller = Thread.currentThread();
    new Thread(
            () -> {
              awaitParking(caller);
              action.accept(caller);
            })
        .start();
  }

  private static void awaitParking(Thread thread) {
    while (LockSupport.getBlocker(thread) == null) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static void run(String name, Action action) {
    show(
        name,
        () -> {
          action.run();
          return "done";
        });
  }

  private static void show(String name, Callable<Object> call) {
    Object result;
    events.clear();
    listened = Thread.currentThread();
    try {
      result = call.call();
    } catch (Throwable e) {
      result = e.getClass().getSimpleName();
    }
    listened = null;
    System.out.println(name + ": " + result + " | " + String.join(", ", events));
  }
}
