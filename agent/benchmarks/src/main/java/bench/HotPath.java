package bench;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One uncontended acquire and release, around as little work as there can be. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class HotPath {
  private final Object monitor = new Object();
  private final ReentrantLock lock = new ReentrantLock();
  private final Semaphore semaphore = new Semaphore(4);
  private long count;

  @Benchmark
  public long block() {
    synchronized (monitor) {
      return ++count;
    }
  }

  @Benchmark
  public synchronized long method() {
    return ++count;
  }

  @Benchmark
  public long lock() {
    lock.lock();
    try {
      return ++count;
    } finally {
      lock.unlock();
    }
  }

  @Benchmark
  public long semaphore() throws InterruptedException {
    semaphore.acquire();
    try {
      return ++count;
    } finally {
      semaphore.release();
    }
  }

  /** Created, used once and dropped. */
  @Benchmark
  public ReentrantLock newLock() {
    ReentrantLock fresh = new ReentrantLock();
    fresh.lock();
    try {
      return fresh;
    } finally {
      fresh.unlock();
    }
  }

  @Benchmark
  public Semaphore newSemaphore() throws InterruptedException {
    Semaphore fresh = new Semaphore(1);
    fresh.acquire();
    fresh.release();
    return fresh;
  }

  @TearDown
  public void wasWatched() throws IOException {
    Integer port = Integer.getInteger(Watched.PORT_PROPERTY);
    if (port != null) {
      Watched.require(port);
    }
  }
}
