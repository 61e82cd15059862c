package programs.pools.subjects;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import programs.pools.Subject;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;
import reactor.pool.PoolAcquireTimeoutException;
import reactor.pool.PoolBuilder;
import reactor.pool.PooledRef;

/** Reactor Pool. */
public final class ReactorPool implements Subject {
  private final InstrumentedPool<?> pool;

  public ReactorPool() throws ReflectiveOperationException {
    // Every loan is of the same string, and only the references tell them apart.
    Object builder = PoolBuilder.from(Mono.just("connection")).sizeBetween(0, SIZE);
    boolean old =
        Arrays.stream(PoolBuilder.class.getMethods())
            .map(Method::getName)
            .noneMatch("buildPool"::equals);
    pool =
        (InstrumentedPool<?>)
            PoolBuilder.class.getMethod(old ? "fifo" : "buildPool").invoke(builder);
  }

  @Override
  public Object borrow(long millis) {
    return pool.acquire(Duration.ofMillis(millis))
        .onErrorResume(PoolAcquireTimeoutException.class, timedOut -> Mono.empty())
        .block();
  }

  @Override
  public void giveBack(Object borrowed) {
    ((PooledRef<?>) borrowed).release().block();
    ((PooledRef<?>) borrowed).release().block();
  }

  @Override
  public void evict(Object borrowed) {
    ((PooledRef<?>) borrowed).invalidate().block();
  }

  @Override
  public int inUse() {
    return pool.metrics().acquiredSize();
  }
}
