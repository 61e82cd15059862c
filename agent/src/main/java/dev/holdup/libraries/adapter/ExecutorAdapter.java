package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.JdkCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of thread pool. The watchdog reads it, so that its tasks pay nothing. It reads only
 * fields, since the application can override any getter.
 */
public abstract class ExecutorAdapter extends Adapter {
  /** In place of a number of threads. */
  public static final int ENDED = -1;

  /**
   * A thread with a task.
   *
   * @param task changes when the thread takes another; negative if the executor does not count them
   */
  public record Worker(Thread thread, long task) {}

  /**
   * How an executor stands.
   *
   * @param idle how many of its threads could take a task now
   * @param started how many tasks have ever begun, apart from those that a hook counts
   * @param queued the tasks that are due, and have no thread
   * @param workers at least all the threads that are busy
   */
  public record Load(
      long limit, long busy, long idle, long started, long queued, List<Worker> workers) {}

  public ExecutorAdapter(String title, Probe... probes) {
    super(title, Kind.EXECUTOR, List.of(), probes);
  }

  /** How many threads it has, or {@link #ENDED}. A hook may ask. */
  public abstract int threads(Object executor);

  /**
   * Null once it has ended.
   *
   * @throws java.util.ConcurrentModificationException if its threads changed while they were read
   */
  public abstract @Nullable Load read(Object executor);

  @Override
  public boolean isBetween(String className) {
    return JdkCode.isClass(className);
  }

  /** Null if it has none, or if its threads' names say no more than {@link #name} does. */
  public @Nullable Thread anyThread(Object executor) {
    return null;
  }

  /** Whether any task may be queued. It takes a few reads. */
  public abstract boolean hasQueue(Object executor);

  /** The tasks that are queued and due, up to a bound. */
  public abstract List<Object> queued(Object executor);

  /** Whether a task that a hook has seen turned away was turned away for want of room. */
  public abstract boolean isRejection(Object executor, @Nullable Throwable thrown);

  /** The class that makes its threads, which shows whose executor it is. */
  public abstract String threadMaker(Object executor);

  /** Whether a thread that stands in this class runs no task, although it counts as busy. */
  public boolean idlesIn(String className) {
    return false;
  }
}
