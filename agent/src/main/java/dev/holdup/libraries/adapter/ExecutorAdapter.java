package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.JdkCode;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One kind of thread pool. The watchdog reads it, so that its tasks pay nothing. It reads only
 * fields, since the application can override any getter.
 */
public abstract class ExecutorAdapter extends Adapter {
  /** What {@link #threads} returns for an executor that has terminated. */
  public static final int ENDED = -1;

  /**
   * A thread with a task.
   *
   * @param task changes when the thread takes another; negative if the executor does not count them
   */
  public record Worker(Thread thread, long task) {}

  /**
   * A snapshot of an executor.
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

  /** How many threads it has, or {@link #ENDED}. Safe to call in a hook. */
  public abstract int threads(Object executor);

  /**
   * Reads the executor's load, or returns null once it has terminated.
   *
   * @throws java.util.ConcurrentModificationException if its threads changed while they were read
   */
  public abstract @Nullable Load read(Object executor);

  @Override
  public boolean isSkippedInNames(String className) {
    return JdkCode.isClass(className);
  }

  /**
   * One of its threads, to name it by. Null if it has none, or their names add nothing to {@link
   * #name}.
   */
  public @Nullable Thread anyThread(Object executor) {
    return null;
  }

  /** Whether its threads refer to it. If not, an attach must search the static fields. */
  public boolean isReachedFromThreads() {
    return true;
  }

  /** Whether its executors are too many for a hook to meet, so that {@link #find} must. */
  public boolean isFoundByThreads() {
    return false;
  }

  /** The executors that these threads work for, and that have tasks queued. */
  public List<Object> find(List<Thread> threads) {
    return List.of();
  }

  /** A class that a thread must have on its stack to be running a task of this kind, if any. */
  public @Nullable String runsTasksIn() {
    return null;
  }

  /** {@link #servesRequests()}, for a kind of which only some executors do. */
  public boolean servesRequests(Object executor) {
    return servesRequests();
  }

  /** Whether any task may be queued. It costs only a few field reads. */
  public abstract boolean hasQueue(Object executor);

  /** The tasks that are queued and due, up to a bound. */
  public abstract List<Object> queued(Object executor);

  /** Whether a task that a hook saw refused was refused because the executor is full. */
  public abstract boolean isRejection(Object executor, @Nullable Throwable thrown);

  /** The class that makes its threads, which shows whose executor it is. */
  public abstract String threadMaker(Object executor);

  /**
   * Whether its tasks are clients' requests. A queue of those holds callers up, and any other may
   * be a backlog by design.
   */
  public boolean servesRequests() {
    return false;
  }

  /** Whether a thread that waits in this class runs no task, although it counts as busy. */
  public boolean idlesIn(String className) {
    return false;
  }

  /** Whether the code that made it says nothing of it, since all its users share it. */
  public boolean isNamedByItsThreads() {
    return false;
  }

  /** Whether its threads are event loops, which must never block. */
  public boolean hasEventLoops(Object executor) {
    return false;
  }

  /**
   * An event loop that is not known to be waiting for events.
   *
   * @param mayBeIdle whether only its stack can say if it is
   */
  public record AwakeLoop(Thread thread, boolean mayBeIdle) {}

  /** Gives each running event loop that is awake. The clock's thread calls this at every tick. */
  public void forEachAwakeLoop(Object executor, Consumer<AwakeLoop> action) {}

  /** Whether this class is a part of its event loops, whose own waits and locks block nothing. */
  public boolean isEventLoopCode(String className) {
    return false;
  }
}
