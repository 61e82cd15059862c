package programs.safety;

import java.util.concurrent.locks.LockSupport;
import programs.Stage;

/** Locks while the heap is full, on a thread that the agent has no record of yet. */
public final class FullHeap {
  private static final int ROUNDS = 5;

  private static Object[] ballast;

  private FullHeap() {}

  public static void main(String[] arguments) throws Exception {
    EveryHook locks = new EveryHook();
    // Linking allocates, with or without the agent.
    locks.run();
    LockSupport.parkNanos(1);
    Stage.start(
            "starved",
            () -> {
              for (int round = 0; round < ROUNDS; round++) {
                fill();
                locks.run();
                // The agent's own threads run into the full heap too.
                LockSupport.parkNanos(200_000_000);
              }
              ballast = null;
              locks.run();
            })
        .join();
    locks.checkRan(ROUNDS + 2);
    Aftermath.run();
  }

  private static void fill() {
    for (int size = 1 << 18; size > 0; size /= 8) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        }
      } catch (OutOfMemoryError full) {
        // Smaller pieces may still fit.
      }
    }
  }
}
