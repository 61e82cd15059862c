package programs.queues;

import static programs.Stage.reach;

import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/**
 * A handler calls {@code executeBlocking}, which is ordered by default. One slow export then holds
 * up every lookup of its context, while the workers are idle. The correct twin passes false.
 */
public final class OrderedBlocking {
  private static final int LOOKUPS = 5;
  private static final int WORKERS = 4;
  private static final AtomicInteger submitted = new AtomicInteger();
  private static final AtomicInteger begun = new AtomicInteger();

  private OrderedBlocking() {}

  /** The argument says who submits the tasks: a {@code job}, or the handler of {@code messages}. */
  public static void main(String[] arguments) throws Exception {
    Vertx vertx = Vertx.vertx(new VertxOptions().setWorkerPoolSize(WORKERS));
    Context context = vertx.getOrCreateContext();
    CountDownLatch listening = new CountDownLatch(1);
    Runnable[] next = new Runnable[1];
    context.runOnContext(
        any -> {
          vertx.eventBus().consumer("orders", message -> next[0].run());
          listening.countDown();
        });
    listening.await();
    Submitter submitter =
        (ordered, work) -> {
          CountDownLatch sent = new CountDownLatch(1);
          next[0] =
              Stage.task(
                  () -> {
                    executeBlocking(Vertx.currentContext(), ordered, work);
                    sent.countDown();
                  });
          if (arguments[0].equals("messages")) {
            vertx.eventBus().send("orders", "next");
          } else {
            context.runOnContext(any -> next[0].run());
          }
          sent.await();
        };

    CountDownLatch archive = new CountDownLatch(1);
    submitter.submit(false, () -> archive(archive));
    for (int i = 0; i < LOOKUPS; i++) {
      submitter.submit(false, () -> {});
    }
    reach("unordered", waitingOnceBegun(1 + LOOKUPS));

    // The archive's task is still running, in the same context.
    CountDownLatch export = new CountDownLatch(1);
    submitter.submit(true, () -> export(export));
    for (int i = 0; i < LOOKUPS; i++) {
      submitter.submit(true, () -> {});
    }
    reach("ordered", waitingOnceBegun(2 + LOOKUPS));

    export.countDown();
    reach("drained", waitingOnceBegun(submitted.get()));

    for (int i = 0; i < WORKERS + 1; i++) {
      submitter.submit(false, () -> archive(archive));
    }
    reach("pool full");
  }

  private interface Submitter {
    void submit(boolean ordered, Stage.Work work) throws InterruptedException;
  }

  private static int waitingOnceBegun(int tasks) {
    while (begun.get() < tasks) {
      Stage.sleep(1);
    }
    return submitted.get() - begun.get();
  }

  private static void archive(CountDownLatch disk) throws InterruptedException {
    disk.await();
  }

  private static void export(CountDownLatch database) throws InterruptedException {
    database.await();
  }

  /** No form of the method is in all versions. */
  private static void executeBlocking(Context context, boolean ordered, Stage.Work work)
      throws ReflectiveOperationException {
    submitted.incrementAndGet();
    Callable<Boolean> task =
        () -> {
          begun.incrementAndGet();
          work.run();
          return true;
        };
    if (Arrays.stream(Context.class.getMethods())
        .anyMatch(method -> Arrays.asList(method.getParameterTypes()).contains(Callable.class))) {
      context.executeBlocking(task, ordered);
      return;
    }
    Handler<Promise<Boolean>> handler =
        promise -> Stage.task(() -> promise.tryComplete(task.call())).run();
    Handler<Object> ignore = result -> {};
    Context.class
        .getMethod("executeBlocking", Handler.class, boolean.class, Handler.class)
        .invoke(context, handler, ordered, ignore);
  }
}
