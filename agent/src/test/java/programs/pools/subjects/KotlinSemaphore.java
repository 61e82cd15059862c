package programs.pools.subjects;

import kotlinx.coroutines.sync.Semaphore;
import kotlinx.coroutines.sync.SemaphoreKt;
import programs.pools.Subject;

/** Kotlin's coroutine semaphore. */
public final class KotlinSemaphore implements Subject {
  private final Semaphore pool = SemaphoreKt.Semaphore(SIZE, 0);

  @Override
  public Object borrow(long millis) throws Exception {
    Suspended rest = new Suspended();
    return rest.await(pool.acquire(rest), millis);
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.release();
  }

  @Override
  public int inUse() {
    return SIZE - pool.getAvailablePermits();
  }
}
