package programs.pools;

import kotlinx.coroutines.sync.Mutex;
import kotlinx.coroutines.sync.MutexKt;
import programs.Stage;

/** Waits for a mutex that was made locked, as a signal, and never unlocks it. */
public final class Gate {
  private static final Mutex ready = MutexKt.Mutex(true);

  private Gate() {}

  public static void main(String[] arguments) {
    ready.unlock(null);
    Stage.check(ready.tryLock(null), "it is open");
    Stage.sleep(300);
    Stage.reach("through");
  }
}
