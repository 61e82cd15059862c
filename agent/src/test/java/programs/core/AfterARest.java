package programs.core;

import java.util.Hashtable;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import programs.Stage;

/** Does nothing until the agent rests, and then waits once at a method or inside the JDK. */
public final class AfterARest {
  private static final long REST_MILLIS = 12_000;
  private static final long HOLD_MILLIS = 300;

  @SuppressWarnings("JdkObsolete") // For its synchronized methods.
  private static final Map<String, Double> TABLE = new Hashtable<>();

  private AfterARest() {}

  public static void main(String[] arguments) throws InterruptedException {
    boolean inJdk = Boolean.parseBoolean(arguments[0]);
    CountDownLatch held = new CountDownLatch(1);
    Runnable hold =
        () -> {
          held.countDown();
          Stage.sleep(HOLD_MILLIS);
        };
    Stage.start(
        "holder",
        () -> {
          Stage.sleep(REST_MILLIS);
          enter(inJdk, hold);
        });
    held.await();
    enter(inJdk, () -> {});
    Stage.reach("waited");
  }

  private static void enter(boolean inJdk, Runnable work) {
    if (inJdk) {
      TABLE.computeIfAbsent(
          "key",
          key -> {
            work.run();
            return 0.0;
          });
    } else {
      method(work);
    }
  }

  private static synchronized void method(Runnable work) {
    work.run();
  }
}
