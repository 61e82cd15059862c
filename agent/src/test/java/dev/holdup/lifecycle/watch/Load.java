package dev.holdup.lifecycle.watch;

import dev.holdup.base.clock.Clock;
import dev.holdup.record.Simulation;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Plays calls on a simulated semaphore. Each has a thread of a server's, and one runs at a time.
 */
final class Load implements AutoCloseable {
  private static final int THREADS = 64;

  /** Both are in nanoseconds. */
  record Call(long arrives, long holds) {}

  private record Step(long time, Runnable action) {}

  private final Simulation simulation;
  private final Runnable inspection;
  private final Simulation.Counter semaphore;
  private final int acquire;
  private final int release;
  private final List<ExecutorService> threads = new ArrayList<>();
  private final Deque<ExecutorService> idle = new ArrayDeque<>();
  private final Deque<Runnable> waiters = new ArrayDeque<>();
  private final PriorityQueue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::time));
  private long now;
  private int refused;
  private int mostInside;

  Load(Simulation simulation, Runnable inspection, String name, int limit) {
    this.simulation = simulation;
    this.inspection = inspection;
    semaphore = simulation.create(name, limit);
    acquire = simulation.site(Operation.ACQUIRE, name, Load.class, "enter");
    release = simulation.site(Operation.RELEASE, name, Load.class, "leave");
    for (int i = 0; i < THREADS; i++) {
      threads.add(Executors.newSingleThreadExecutor());
    }
    idle.addAll(threads);
  }

  /** Calls that arrive independently of each other, this far apart on average. */
  static List<Call> poisson(Random random, int calls, long from, long gap, LongSupplier hold) {
    List<Call> all = new ArrayList<>();
    for (long time = from; all.size() < calls; ) {
      time += (long) (-Math.log(1 - random.nextDouble()) * (double) gap);
      all.add(new Call(time, hold.getAsLong()));
    }
    return all;
  }

  /** How many of the calls would run at once with no limit. */
  static long concurrency(List<Call> calls) {
    return calls.stream()
        .mapToLong(
            one ->
                calls.stream()
                    .filter(
                        other ->
                            other.arrives <= one.arrives
                                && one.arrives < other.arrives + other.holds)
                    .count())
        .max()
        .orElseThrow();
  }

  /**
   * Plays them all, with an inspection each second. Those who find no permit wait or are refused.
   */
  void play(List<Call> calls, boolean wait) {
    calls.forEach(call -> steps.add(new Step(call.arrives, () -> arrive(call, wait))));
    while (!steps.isEmpty()) {
      Step step = steps.remove();
      while (now < step.time) {
        long next = Math.min(step.time, (now / Clock.SECONDS + 1) * Clock.SECONDS);
        simulation.pass(Duration.ofNanos(next - now));
        now = next;
        if (now % Clock.SECONDS == 0) {
          inspection.run();
        }
      }
      step.action.run();
    }
  }

  private void arrive(Call call, boolean wait) {
    ExecutorService thread = idle.remove();
    if (wait && semaphore.available() == 0) {
      queue(call, thread);
    } else if (CompletableFuture.supplyAsync(() -> semaphore.take(acquire, 1), thread).join()) {
      hold(call, thread);
    } else {
      refused++;
      idle.add(thread);
    }
    mostInside = Math.max(mostInside, THREADS - idle.size());
  }

  private void queue(Call call, ExecutorService thread) {
    CompletableFuture<Thread> queued = new CompletableFuture<>();
    CompletableFuture<Boolean> turn = new CompletableFuture<>();
    Runnable meanwhile =
        () -> {
          queued.complete(Thread.currentThread());
          while (!turn.isDone()) {
            LockSupport.park(semaphore);
          }
        };
    CompletableFuture<Void> served =
        CompletableFuture.runAsync(() -> semaphore.await(acquire, 1, meanwhile), thread);
    Thread waiter = queued.join();
    waiters.add(
        () -> {
          turn.complete(true);
          LockSupport.unpark(waiter);
          served.join();
          hold(call, thread);
        });
  }

  private void hold(Call call, ExecutorService thread) {
    steps.add(
        new Step(
            now + call.holds,
            () -> {
              CompletableFuture.runAsync(() -> semaphore.give(release, 1), thread).join();
              idle.add(thread);
              if (!waiters.isEmpty()) {
                waiters.remove().run();
              }
            }));
  }

  int refused() {
    return refused;
  }

  /** The most calls that held or waited at once. */
  int mostInside() {
    return mostInside;
  }

  @Override
  public void close() {
    threads.forEach(ExecutorService::shutdownNow);
  }
}
