package programs.pools.subjects;

import kotlinx.coroutines.sync.Mutex;
import kotlinx.coroutines.sync.MutexKt;
import programs.pools.Subject;

/** Kotlin's coroutine mutex. */
public final class KotlinMutex implements Subject {
  private final Mutex pool = MutexKt.Mutex(false);

  @Override
  public Object borrow(long millis) throws Exception {
    Suspended rest = new Suspended();
    return rest.await(pool.lock(null, rest), millis);
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.unlock(null);
  }

  @Override
  public int inUse() {
    return pool.isLocked() ? 1 : 0;
  }

  @Override
  public int limit() {
    return 1;
  }
}
