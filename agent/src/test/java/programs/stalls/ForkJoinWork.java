package programs.stalls;

import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;
import static programs.Stage.task;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** Fork/join pools that compute, and then ones that are stuck. The common pool has 3 workers. */
public final class ForkJoinWork {
  private static final ForkJoinPool SUMS = new ForkJoinPool(2);
  private static final ForkJoinPool COMPENSATED = new ForkJoinPool(2);
  private static final ForkJoinPool UPLOADS = new ForkJoinPool(2);
  private static final ForkJoinPool PAGES = new ForkJoinPool(1);
  private static final ForkJoinPool INDEXERS = new ForkJoinPool(2);
  private static final ForkJoinPool MAILERS = new ForkJoinPool(1);
  private static final ForkJoinPool REPORTS = new ForkJoinPool(1);
  private static final Object CHANNELS = new Object();
  private static final Object INDEX = new Object();
  private static final Object OUTBOX = new Object();
  private static final Object SUMMARY = new Object();
  private static final CountDownLatch NEVER = new CountDownLatch(1);

  private ForkJoinWork() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments[0].equals("healthy")) {
      compute();
    } else {
      hang();
    }
  }

  private static void compute() {
    CompletableFuture<Boolean> reply = new CompletableFuture<>();
    for (int i = 0; i < 6; i++) {
      COMPENSATED.execute(reply::join);
    }
    if ((Object) COMPENSATED instanceof ScheduledExecutorService timer) {
      check(!timer.schedule(() -> {}, 1, TimeUnit.HOURS).isDone(), "the task is not due");
    }
    for (int i = 0; i < 4; i++) {
      repeat("stream-" + i, () -> LongStream.range(0, 20_000_000).parallel().sum() > 0);
      repeat("recursion-" + i, () -> SUMS.invoke(new Fibonacci(30)) > 0);
    }
    reach("computing");
  }

  private static void repeat(String name, BooleanSupplier work) {
    start(
        name,
        () -> {
          while (NEVER.getCount() > 0) {
            check(work.getAsBoolean(), "there is a result");
          }
        });
  }

  private static void hang() throws InterruptedException {
    fillUploads();
    PAGES.execute(task(ForkJoinWork::renderPage));
    start("subscriber", ForkJoinWork::replay);
    // This worker is busy too, and has no part in the deadlock beside it.
    INDEXERS.execute(() -> sleep(600_000));
    await(() -> !INDEXERS.hasQueuedSubmissions());
    start("indexer", ForkJoinWork::reindex);
    start("mailer", ForkJoinWork::flush);
    start("reporter", ForkJoinWork::summarise);
    reach(
        "hung",
        UPLOADS.getParallelism()
            + " "
            + UPLOADS.getActiveThreadCount()
            + " "
            + (UPLOADS.getQueuedSubmissionCount() + UPLOADS.getQueuedTaskCount()));
  }

  /** It first gets spare threads, which stay idle however many tasks queue. */
  private static void fillUploads() throws InterruptedException {
    CompletableFuture<Boolean> reply = new CompletableFuture<>();
    CountDownLatch begun = new CountDownLatch(4);
    for (int i = 0; i < 4; i++) {
      UPLOADS.execute(
          () -> {
            begun.countDown();
            reply.join();
          });
      int left = 3 - i;
      await(() -> begun.getCount() == left);
    }
    reply.complete(true);
    await(() -> UPLOADS.getActiveThreadCount() == 0);
    for (int i = 0; i < 2; i++) {
      CountDownLatch running = new CountDownLatch(1);
      UPLOADS.execute(task(() -> upload(running)));
      running.await();
    }
    for (int i = 0; i < 4; i++) {
      start("client-" + i, () -> CompletableFuture.supplyAsync(() -> "sent", UPLOADS).join());
    }
    await(() -> UPLOADS.getQueuedSubmissionCount() == 4);
  }

  private static void upload(CountDownLatch running) throws InterruptedException {
    running.countDown();
    NEVER.await();
  }

  /** A plain future's wait brings no spare thread, so the inner task stays queued. */
  private static void renderPage() throws Exception {
    FutureTask<String> part = new FutureTask<>(() -> "");
    PAGES.execute(part);
    part.get();
  }

  private static void replay() {
    CountDownLatch shared = new CountDownLatch(2);
    synchronized (CHANNELS) {
      List.of(1, 2, 3, 4, 5, 6).parallelStream().forEach(channel -> update(shared));
    }
  }

  private static void update(CountDownLatch shared) {
    shared.countDown();
    await(() -> shared.getCount() == 0);
    synchronized (CHANNELS) {
      check(Thread.holdsLock(CHANNELS), "it has the monitor");
    }
  }

  private static void reindex() {
    synchronized (INDEX) {
      while (NEVER.getCount() > 0) {
        INDEXERS.invoke(new Indexing());
      }
    }
  }

  private static void flush() throws Exception {
    synchronized (OUTBOX) {
      begun(MAILERS, MAILERS.submit(ForkJoinWork::send)).get();
    }
  }

  private static void summarise() {
    synchronized (SUMMARY) {
      start("viewer", ForkJoinWork::view);
      begun(REPORTS, REPORTS.submit(ForkJoinWork::query)).join();
    }
  }

  private static String query() throws InterruptedException {
    Thread.sleep(600_000);
    return "";
  }

  private static void view() {
    synchronized (SUMMARY) {
      check(Thread.holdsLock(SUMMARY), "it has the monitor");
    }
  }

  private static void send() {
    synchronized (OUTBOX) {
      check(Thread.holdsLock(OUTBOX), "it has the monitor");
    }
  }

  private static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      sleep(5);
    }
  }

  /** Returns once a worker has the task. Java 17 would let the thread that waits take it back. */
  private static ForkJoinTask<?> begun(ForkJoinPool pool, ForkJoinTask<?> task) {
    await(() -> !pool.hasQueuedSubmissions());
    return task;
  }

  /** Does nothing if its caller has taken it back, which then tries again. */
  @SuppressWarnings("serial")
  private static final class Indexing extends RecursiveAction {
    @Override
    protected void compute() {
      if (inForkJoinPool()) {
        synchronized (INDEX) {
          check(Thread.holdsLock(INDEX), "it has the monitor");
        }
      }
    }
  }

  @SuppressWarnings("serial")
  private static final class Fibonacci extends RecursiveTask<Long> {
    private final int index;

    Fibonacci(int index) {
      this.index = index;
    }

    @Override
    protected Long compute() {
      if (index < 2) {
        return (long) index;
      }
      ForkJoinTask<Long> first = new Fibonacci(index - 1).fork();
      return new Fibonacci(index - 2).compute() + first.join();
    }
  }
}
