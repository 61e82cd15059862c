package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.DeclaredPool;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.config.Scope;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.TraceSource;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Slot;
import dev.holdup.hooks.Syncs;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.lifecycle.watch.Wiring;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;

/**
 * The recorders on a clock that the test moves, with semaphores, locks, a pool and executors that
 * call them as rewritten code does. It is in this package so that its frames count as the agent's.
 */
public final class Simulation implements AutoCloseable {
  public static final Duration LEAK = Duration.ofSeconds(10);
  public static final Duration STALL = Duration.ofSeconds(5);
  public static final SiteFinder NO_CLASS_FILES =
      new SiteFinder() {
        @Override
        public void scanJdkClass(String className) {}

        @Override
        public String name(
            Class<?> caller, StackTraceElement frame, StackTraceElement callee, boolean made) {
          return null;
        }

        @Override
        public Site creation(Class<?> creator, String methodName, int line, Class<?> created) {
          return null;
        }
      };

  private static final String POOL = Pool.class.getName();

  public final Wiring parts;
  public final Sites sites = new Sites(1);

  /** What the watchdog has asked to have rewritten, or to have left alone. */
  public Map<String, Boolean> hooked = Map.of();

  private final AtomicLong nanos = new AtomicLong();

  private final HookRecorder recorder;
  private final ProbeRecorder probes;
  private final Adapters adapters;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<ThreadPoolExecutor> executors = new ArrayList<>();

  public Simulation(int maxLocks, Map<String, LockOptions> locks) {
    this(maxLocks, locks, () -> null, false);
  }

  /** Records spans, under the application's spans that this source gives. */
  public Simulation(TraceSource traces) {
    this(50, Map.of(), traces, true);
  }

  private Simulation(
      int maxLocks, Map<String, LockOptions> locks, TraceSource traces, boolean spans) {
    Arrays.fill(Hooks.HALVINGS, (byte) 0);
    Application.define(List.of("dev.holdup.", "com.acme."), "");
    Tuning tuning =
        new Tuning(
            EnumSet.allOf(Kind.class),
            Duration.ofMillis(20),
            LEAK,
            STALL,
            Scope.ALL,
            false,
            false,
            maxLocks,
            locks,
            List.of(
                new DeclaredPool("pool", List.of(POOL + ".borrow"), List.of(POOL + ".giveBack"))));
    adapters = new Adapters(tuning, 0);
    // Each reading takes a microsecond, so that what happens later has a later time.
    Clock clock = new Clock(() -> nanos.addAndGet(1000));
    parts =
        new Wiring(
            tuning,
            sites,
            NO_CLASS_FILES,
            all -> hooked = all,
            adapters,
            clock,
            new Health("test"),
            traces,
            spans);
    parts.markSitesKnown();
    recorder = parts.recorder;
    probes = parts.probes;
  }

  public Simulation() {
    this(50, Map.of());
  }

  public void pass(Duration time) {
    for (long left = time.toNanos(); left > 0; left -= Clock.LONGEST) {
      nanos.addAndGet(Math.min(left, Clock.LONGEST));
      parts.clock.advance();
    }
  }

  /** The whole JVM stands still, the clock's thread too. */
  public void freeze(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  public int site(Operation operation, String lock, Class<?> type, String method) {
    return site(operation, lock, type, method, Site.Resize.NEVER);
  }

  public int site(
      Operation operation, String lock, Class<?> type, String method, Site.Resize resize) {
    String name = type.getName();
    return sites.register(
        new Site(
            operation,
            lock,
            true,
            name,
            method,
            "()V",
            name + '.' + method,
            "Test.java",
            1,
            0,
            resize,
            null));
  }

  /** A rewritten block, whose thread runs {@code delay} between the entry and its hook. */
  public void synchronize(Object monitor, int site, Runnable delay, Runnable inside) {
    long token = recorder.entering(monitor, site, 1);
    synchronized (monitor) {
      delay.run();
      token = recorder.entered(monitor, site, token);
      inside.run();
    }
    recorder.exited(monitor, site, token);
  }

  /** A semaphore whose creation the recorder sees. */
  public Counter create(String name, int permits) {
    Counter semaphore = new Counter(permits);
    recorder.creating(site(Operation.CREATE, name, Simulation.class, "create"), null);
    recorder.created(semaphore, semaphore, permits);
    return semaphore;
  }

  /** A semaphore that is older than the recorder. */
  public Counter preAttach(int available) {
    return new Counter(available);
  }

  /** The method with this token ends. */
  public void leave(CallToken call, boolean thrown) {
    if (call.held != 0) {
      recorder.keptPermits(call, thrown);
    }
  }

  /**
   * Stands in for a semaphore, for one thread at a time. A null token is a method's that has none.
   */
  @SuppressWarnings("serial")
  public final class Counter extends AbstractQueuedSynchronizer {
    Counter(int permits) {
      setState(permits);
    }

    public int available() {
      return getState();
    }

    public boolean take(int site, int permits) {
      return take(site, permits, null);
    }

    public boolean take(int site, int permits, CallToken call) {
      recorder.calling(this, site, call, null, null);
      if (getState() < permits) {
        recorder.refused(this, Hooks.PERMITS, permits, Hooks.REJECTED);
        return false;
      }
      setState(getState() - permits);
      recorder.acquired(this, permits, Hooks.UNDRAWN);
      return true;
    }

    /** Queues, and gets in once {@code meanwhile} has run. */
    public void await(int site, int permits, Runnable meanwhile) {
      recorder.calling(this, site, null, null, null);
      recorder.queueing(this, Hooks.PERMITS, permits, false);
      meanwhile.run();
      setState(getState() - permits);
      recorder.dequeued(this, Hooks.PERMITS, permits, Hooks.ACQUIRED);
    }

    public void give(int site, int permits) {
      give(site, permits, null);
    }

    public void give(int site, int permits, CallToken call) {
      recorder.calling(this, site, call, null, null);
      recorder.releasing(this, permits);
      setState(getState() + permits);
    }

    /** Parks, as in {@code acquire}, until the simulation is closed. */
    public void block(int site) {
      recorder.calling(this, site, null, null, null);
      recorder.queueing(this, Hooks.PERMITS, 1, false);
      parkOn(this);
    }

    /** A call whose hook failed. */
    public void changeUnseen(int by) {
      setState(getState() + by);
    }

    public void reduce(int permits) {
      setState(getState() - permits);
      recorder.reduced(this, permits);
    }
  }

  /** Starts a thread, and returns once it waits for something or has ended. */
  public Thread start(String name, Runnable work) {
    Thread thread = newThread(name, work);
    thread.start();
    settle();
    return thread;
  }

  private Thread newThread(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setUncaughtExceptionHandler((any, closed) -> {});
    threads.add(thread);
    return thread;
  }

  /** Returns once none of the simulation's threads is running. */
  public void settle() {
    for (int still = 0; still < 3; LockSupport.parkNanos(Clock.MILLIS)) {
      boolean running = threads.stream().anyMatch(one -> one.getState() == Thread.State.RUNNABLE);
      still = running ? 0 : still + 1;
    }
  }

  /** Sleeps until the simulation is closed. */
  public static void sleep() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void parkOn(Object blocker) {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.park(blocker);
    }
    throw new CancellationException();
  }

  /** Interrupts the simulation's threads, and waits for them to end. */
  @Override
  public void close() {
    executors.forEach(ThreadPoolExecutor::shutdownNow);
    threads.forEach(Thread::interrupt);
    while (threads.stream().anyMatch(Thread::isAlive)) {
      LockSupport.parkNanos(Clock.MILLIS);
    }
    Cells.clear();
    Slot.withdrawAll();
  }

  private int probe(String className, Probe.Purpose role) {
    return adapters.in(className).stream()
        .filter(one -> one.probe().purpose() == role)
        .findFirst()
        .orElseThrow()
        .id();
  }

  /** A real executor, whose name is that of its threads. */
  public ThreadPoolExecutor executor(String name, int size) {
    AtomicLong numbers = new AtomicLong();
    ThreadPoolExecutor executor =
        new ThreadPoolExecutor(
            size,
            size,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            work -> newThread(name + '-' + numbers.incrementAndGet(), work));
    executors.add(executor);
    probes.before(
        probe(ThreadPoolExecutor.class.getName(), Probe.Purpose.GROW), executor, null, null);
    return executor;
  }

  /** A real {@code ReentrantLock}. */
  public final class Mutex {
    private final ReentrantLock lock = new ReentrantLock();
    private final Object sync = Syncs.ofLock(lock);

    /** Waits until it has the lock, or the simulation is closed. */
    public void lock(int site) {
      recorder.locking(sync, site, Hooks.UNDRAWN);
      if (lock.tryLock()) {
        recorder.locked(sync, Hooks.EXCLUSIVE, false);
      } else {
        recorder.queueing(sync, Hooks.EXCLUSIVE, 1, false);
        parkOn(sync);
      }
    }
  }

  /** A real {@code StampedLock}, for writers. */
  public final class Stamped {
    private final StampedLock lock = new StampedLock();

    /** Waits until it has the lock, or the simulation is closed. */
    public void write(int site) {
      if (lock.tryWriteLock() == 0) {
        probes.stampWanted(lock, Hooks.WRITE, site, false);
        parkOn(lock);
      }
      probes.stampGiven(lock, Hooks.WRITE, site, true);
    }

    public void unlock() {
      probes.stampReturned(lock, Hooks.WRITE);
      lock.tryUnlockWrite();
    }
  }

  /** A pool that the options declare under the name "pool". The test says how each borrow ends. */
  public final class Pool {
    /** Lends this item. {@code true} is a permit with no identity, and {@code false} a refusal. */
    public <T> T borrow(T item) {
      int id = probe(POOL, Probe.Purpose.ATTEMPT);
      probes.before(id, this, null, null);
      probes.after(id, this, null, item, null);
      return item;
    }

    /** Parks until the simulation is closed. */
    public void block() {
      probes.before(probe(POOL, Probe.Purpose.ATTEMPT), this, null, null);
      parkOn(this);
    }

    public void giveBack(Object item) {
      probes.before(probe(POOL, Probe.Purpose.RETURN), this, item, null);
    }
  }
}
