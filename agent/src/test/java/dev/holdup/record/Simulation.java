package dev.holdup.record;

import dev.holdup.adapters.Adapters;
import dev.holdup.clock.Clock;
import dev.holdup.config.LockOptions;
import dev.holdup.config.Scope;
import dev.holdup.config.Tuning;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Hooks;
import dev.holdup.library.Application;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.TraceSource;
import dev.holdup.site.Site;
import dev.holdup.site.Site.Operation;
import dev.holdup.site.SiteFinder;
import dev.holdup.site.Sites;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A recorder on a clock that the test moves, and semaphores that call it as the rewritten JDK does.
 * It is in this package so that its frames count as the agent's own.
 */
public final class Simulation {
  public static final Duration LEAK = Duration.ofSeconds(10);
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

  public final Recording recording;
  public final Sites sites = new Sites(1);

  private final AtomicLong nanos = new AtomicLong();

  private final HookRecorder recorder;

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
            Scope.ALL,
            false,
            maxLocks,
            locks,
            List.of());
    // Each reading takes a microsecond, so that what happens later has a later time.
    Clock clock = new Clock(() -> nanos.addAndGet(1000));
    recording =
        new Recording(
            tuning,
            sites,
            NO_CLASS_FILES,
            new Adapters(tuning, 0),
            clock,
            new Health("test"),
            traces,
            spans);
    recording.markSitesKnown();
    recorder = new HookRecorder(recording, NO_CLASS_FILES);
  }

  public Simulation() {
    this(50, Map.of());
  }

  public void pass(Duration time) {
    for (long left = time.toNanos(); left > 0; left -= Clock.LONGEST) {
      nanos.addAndGet(Math.min(left, Clock.LONGEST));
      recording.clock.advance();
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
        recorder.refused(this, Hooks.PERMITS, Hooks.REJECTED);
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

    /** A call whose hook failed. */
    public void changeUnseen(int by) {
      setState(getState() + by);
    }

    public void reduce(int permits) {
      setState(getState() - permits);
      recorder.reduced(this, permits);
    }
  }
}
