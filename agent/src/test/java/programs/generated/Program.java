package programs.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import programs.Stage;
import reactor.core.publisher.Mono;

/**
 * What every generated program extends: its callers, its work, and the moments at which its fault
 * strikes. Nothing here touches a semaphore; each acquire and release is in the generated source.
 */
public abstract class Program {
  /** Every program makes this many acquisitions, and makes them before any fault. */
  public static final int FEWEST_ACQUISITIONS = 20;

  private static final int CYCLE_MILLIS = 900;
  private static final int REST_MILLIS = 400;

  /** How work fails. Every program handles it. */
  public static final class Failure extends RuntimeException {}

  /** An exception that only a faulty program meets, and is not ready for. */
  public static final class Surprise extends RuntimeException {}

  /** Ends the thread that throws it. */
  static final class Fatal extends Error {}

  protected final Ledger ledger;
  protected final Pools pools;

  private final Timeline timeline;
  private final Load load;
  private final Random random;
  private final double[] faultTimes;
  private final long created = System.nanoTime();
  private final List<Thread> callers = new ArrayList<>();
  private int faults;

  protected Program(Timeline timeline, long seed, int limit, int faultCount, Load load) {
    this.timeline = timeline;
    this.load = load;
    random = new Random(new SplittableRandom(seed).nextLong());
    faultTimes = random.doubles(faultCount).sorted().toArray();
    ledger = new Ledger(timeline);
    pools = new Pools("seed-" + seed, Math.max(2, limit / 2), load.order(), this::holdMillis);
  }

  /** The calls that acquire. */
  protected abstract List<Stage.Work> paths();

  /** The semaphore's own count. */
  protected abstract int available();

  final void start() {
    for (int caller = 0; caller < load.threads(); caller++) {
      startCaller(caller);
    }
  }

  private void startCaller(int number) {
    Thread thread = new Thread(() -> call(number), getClass().getSimpleName() + "-" + number);
    thread.setDaemon(true);
    synchronized (callers) {
      callers.add(thread);
      thread.start();
    }
  }

  private void call(int number) {
    List<Stage.Work> paths = paths();
    try {
      while (running()) {
        long start = System.nanoTime();
        if (!resting()) {
          task(paths.get(choosePath(number, paths.size()))).run();
        }
        long left = paceMillis() - millisSince(start);
        if (left > 0) {
          Stage.sleep(left);
        }
      }
    } catch (Fatal ended) {
      startCaller(number);
    }
  }

  private int choosePath(int caller, int paths) {
    return switch (load.mix()) {
      case APART -> caller % paths;
      case EVEN -> random.nextInt(paths);
      case SKEWED -> random.nextInt(100) < 75 ? 0 : random.nextInt(paths);
    };
  }

  /** Whether the load is over and the semaphore has been left alone for long enough. */
  final boolean settled() {
    synchronized (callers) {
      return callers.stream().noneMatch(Thread::isAlive)
          && ledger.quietMillis() > timeline.quietMillis();
    }
  }

  final Truth truth() {
    return ledger.truth(available());
  }

  private synchronized boolean running() {
    boolean unfinished = !underWay() || (faults == 0 && faultTimes.length > 0);
    return timeline.loading() || (unfinished && timeline.inOvertime());
  }

  private boolean underWay() {
    return ledger.acquisitions() >= FEWEST_ACQUISITIONS;
  }

  private boolean resting() {
    return load.rests() && millisSince(created) % CYCLE_MILLIS >= CYCLE_MILLIS - REST_MILLIS;
  }

  private static long millisSince(long nanos) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
  }

  private int holdMillis() {
    return between(load.holdMillis() / 2, load.holdMillis());
  }

  private int paceMillis() {
    return between(load.paceMillis() / 2, load.paceMillis() * 3 / 2);
  }

  protected final int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  /** Whether a call that makes further calls should go on. */
  protected final boolean flowing() {
    return running() && !resting();
  }

  protected final void pace(int calls) {
    Stage.sleep((long) calls * paceMillis());
  }

  protected final void work() {
    Stage.sleep(holdMillis());
    mayFail();
  }

  protected final void mayFail() {
    if (fails()) {
      throw new Failure();
    }
  }

  private boolean fails() {
    return random.nextInt(100) < load.failPercent();
  }

  protected final void rethrow(Throwable failure) {
    if (failure != null) {
      throw new Failure();
    }
  }

  protected final <T> Shelf<T> shelf() {
    return new Shelf<>(load.order());
  }

  /** A reply that the executor completes, or that is complete already this often. */
  protected final CompletableFuture<String> reply(Executor executor, int readyPercent) {
    CompletableFuture<String> reply = new CompletableFuture<>();
    Runnable complete =
        () -> {
          if (fails()) {
            reply.completeExceptionally(new Failure());
          } else {
            reply.complete("done");
          }
        };
    if (random.nextInt(100) < readyPercent) {
      complete.run();
    } else {
      executor.execute(complete);
    }
    return reply;
  }

  protected final Mono<String> monoReply(Executor executor, int readyPercent) {
    return Mono.fromFuture(() -> reply(executor, readyPercent));
  }

  /** Work as a server runs it: a request that throws is over, and the thread goes on. */
  protected static Runnable task(Stage.Work work) {
    return Stage.task(
        () -> {
          try {
            work.run();
          } catch (Failure | Surprise expected) {
            // The request has failed, and nobody waits for its answer.
          }
        });
  }

  protected static void inOwnThread(Stage.Work work) throws InterruptedException {
    Thread thread = new Thread(task(work));
    thread.start();
    thread.join();
  }

  /** True once for each planned fault, at the first call after its time. */
  protected final synchronized boolean due() {
    if (faults == faultTimes.length || !underWay() || !timeline.reached(faultTimes[faults])) {
      return false;
    }
    faults++;
    return true;
  }

  protected final void throwIfDue() {
    if (due()) {
      throw new Surprise();
    }
  }

  protected final void endThreadIfDue() {
    if (due()) {
      throw new Fatal();
    }
  }

  protected final Executor droppingIfDue(Executor executor) {
    return task -> {
      if (!due()) {
        executor.execute(task);
      }
    };
  }
}
