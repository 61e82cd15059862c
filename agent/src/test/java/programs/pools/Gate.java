package programs.pools;

import java.util.List;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import kotlinx.coroutines.sync.Mutex;
import kotlinx.coroutines.sync.MutexKt;
import programs.Stage;

/** Kotlin's signals: a mutex that was made locked, and the semaphore inside a merged flow. */
public final class Gate {
  private static final Mutex ready = MutexKt.Mutex(true);

  private Gate() {}

  public static void main(String[] arguments) throws InterruptedException {
    ready.unlock(null);
    Stage.check(ready.tryLock(null), "it is open");
    failInAFlow();
    Stage.sleep(300);
    Stage.reach("through");
  }

  /** The library drops its semaphore with the failed flow's permit still out. */
  private static void failInAFlow() throws InterruptedException {
    Flow<String> failing =
        FlowKt.flow(
            (collector, next) -> {
              throw new UnsupportedOperationException();
            });
    Flow<String> merged = FlowKt.flattenMerge(FlowKt.asFlow(List.of(failing, failing)), 4);
    try {
      BuildersKt.runBlocking(
          EmptyCoroutineContext.INSTANCE, (scope, next) -> FlowKt.collect(merged, next));
      Stage.check(false, "the flow fails");
    } catch (UnsupportedOperationException expected) {
      // As the collector would see it.
    }
  }
}
