package programs.lifecycle;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Has Mockito's inline mock maker rewrite classes that the agent rewrites too. */
public final class Mocking {
  /** Final, so that only rewriting can mock it. */
  public static final class Counter {
    public synchronized int answer() {
      return 42;
    }
  }

  private Mocking() {}

  public static void main(String[] arguments) throws Exception {
    Stage.check(mock(Counter.class).answer() == 0, "the mock answers");
    Stage.check(new Counter().answer() == 42, "the real one answers");
    Stage.check(!mock(Semaphore.class).tryAcquire(), "the mocked semaphore answers");
    mock(Semaphore.class).release();
    Stage.check(mock(Semaphore.class).drainPermits() == 0, "it has nothing to drain");
    Lock lock = mock(ReentrantLock.class);
    Stage.check(!lock.tryLock(), "the mocked lock answers");
    lock.unlock();
    Faulty.main(arguments);
  }

  /** By reflection, since Mockito is only on this program's class path. */
  private static <T> T mock(Class<T> type) throws ReflectiveOperationException {
    return type.cast(
        Class.forName("org.mockito.Mockito").getMethod("mock", Class.class).invoke(null, type));
  }
}
