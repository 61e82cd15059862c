package programs.queues;

import static programs.Stage.reach;

import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import programs.Stage;

/** A worker verticle takes one event at a time, so a slow one holds up the five behind it. */
public final class WorkerVerticle extends AbstractVerticle {
  private static final CountDownLatch started = new CountDownLatch(1);
  private static final CountDownLatch printer = new CountDownLatch(1);

  public static void main(String[] arguments) throws Exception {
    // Versions differ in the option's name, and in what the method returns.
    JsonObject options =
        new JsonObject(Map.<String, Object>of("worker", true, "threadingModel", "WORKER"));
    Vertx.class
        .getMethod("deployVerticle", Class.class, DeploymentOptions.class)
        .invoke(Vertx.vertx(), WorkerVerticle.class, new DeploymentOptions(options));
    started.await();
    reach("stuck");
  }

  @Override
  public void start() {
    for (int i = 0; i < 1 + 5; i++) {
      context.runOnContext(any -> Stage.task(WorkerVerticle::print).run());
    }
  }

  private static void print() throws InterruptedException {
    started.countDown();
    printer.await();
  }
}
