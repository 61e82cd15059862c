package programs.core;

import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import programs.Stage;

/** Uses more live semaphores than a small heap has room to track, and then misuses one that is. */
public final class PastTheBound {
  public static final int SEMAPHORES = 30_000;
  public static final int LAPS = 20;
  public static final int FAILURES = 500;

  private static final Semaphore[] MANY = new Semaphore[SEMAPHORES];
  private static final Semaphore EARLY = new Semaphore(1);

  private PastTheBound() {}

  public static void main(String[] arguments) throws InterruptedException {
    Arrays.setAll(MANY, i -> new Semaphore(1));
    Stage.together(
        2,
        () -> {
          for (int call = 0; call < LAPS * SEMAPHORES; call++) {
            use(MANY[call % SEMAPHORES]);
          }
        });
    for (int i = 1; i <= FAILURES; i++) {
      fail(MANY[SEMAPHORES - i]);
    }
    EARLY.release();
    Stage.reach("done");
  }

  private static void use(Semaphore one) throws InterruptedException {
    one.acquire();
    one.release();
  }

  private static void fail(Semaphore one) throws InterruptedException {
    Stage.check(!one.tryAcquire(2) && !one.tryAcquire(2, 1, TimeUnit.NANOSECONDS), "both fail");
  }
}
