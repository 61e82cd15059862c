package dev.holdup.instrument;

import dev.holdup.base.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** Which of the JDK's methods get which advice. */
public enum JdkHook {
  ACQUIRE,
  UNLOCK,
  RELEASE,
  CREATE,
  DRAIN,
  REDUCE,
  AWAIT,
  WAIT;

  /** The class file that the build weaves. Its methods are named after these constants. */
  public static final String TEMPLATES = "dev/holdup/instrument/WovenAdvice.class";

  /** The classes to hook for these kinds of lock. */
  public static List<Class<?>> classes(Set<Kind> kinds) {
    List<Class<?>> classes = new ArrayList<>();
    if (kinds.contains(Kind.SEMAPHORE)) {
      classes.add(Semaphore.class);
    }
    if (kinds.contains(Kind.REENTRANT_LOCK)) {
      classes.add(ReentrantLock.class);
    }
    if (kinds.contains(Kind.READ_LOCK)) {
      classes.add(ReentrantReadWriteLock.ReadLock.class);
    }
    if (kinds.contains(Kind.WRITE_LOCK)) {
      classes.add(ReentrantReadWriteLock.WriteLock.class);
    }
    if (kinds.contains(Kind.REENTRANT_LOCK) || kinds.contains(Kind.WRITE_LOCK)) {
      classes.add(AbstractQueuedSynchronizer.ConditionObject.class);
      classes.add(AbstractQueuedLongSynchronizer.ConditionObject.class);
    }
    if (kinds.contains(Kind.MONITOR)) {
      classes.add(Object.class);
    }
    return classes;
  }

  /** The hook for a method of one of the {@link #classes}, or null if it needs none. */
  public static @Nullable JdkHook of(Class<?> type, String method) {
    return switch (method) {
      case "lock",
          "lockInterruptibly",
          "tryLock",
          "acquire",
          "acquireUninterruptibly",
          "tryAcquire" ->
          ACQUIRE;
      case "unlock" -> UNLOCK;
      case "release" -> RELEASE;
      case "drainPermits" -> DRAIN;
      case "reducePermits" -> REDUCE;
      case "<init>" -> type == Semaphore.class ? CREATE : null;
      case "await", "awaitNanos", "awaitUninterruptibly", "awaitUntil" -> AWAIT;
      case "wait" -> WAIT;
      default -> null;
    };
  }
}
