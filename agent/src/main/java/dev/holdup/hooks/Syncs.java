package dev.holdup.hooks;

import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * Reads the inner synchronizer of a lock or a semaphore, calling nothing that can be overridden. A
 * mock has none, and a read through null would crash the JVM, so each read checks.
 */
public final class Syncs {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long SEMAPHORE = UNSAFE.objectFieldOffset(Semaphore.class, "sync");
  private static final long LOCK = UNSAFE.objectFieldOffset(ReentrantLock.class, "sync");
  private static final long READ =
      UNSAFE.objectFieldOffset(ReentrantReadWriteLock.ReadLock.class, "sync");
  private static final long WRITE =
      UNSAFE.objectFieldOffset(ReentrantReadWriteLock.WriteLock.class, "sync");
  private static final long STATE =
      UNSAFE.objectFieldOffset(AbstractQueuedSynchronizer.class, "state");
  private static final long LONG_STATE =
      UNSAFE.objectFieldOffset(AbstractQueuedLongSynchronizer.class, "state");
  private static final long OWNER =
      UNSAFE.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");

  /** Whether a read-write lock's state is a long, as it is in Java 25. */
  private static final boolean WIDE =
      ofLock(new ReentrantReadWriteLock().readLock()) instanceof AbstractQueuedLongSynchronizer;

  private Syncs() {}

  /** Null for anything but a semaphore, and for a mock of one. */
  @ForceInline
  public static @Nullable Object ofSemaphore(@Nullable Object target) {
    return target instanceof Semaphore ? UNSAFE.getReference(target, SEMAPHORE) : null;
  }

  /** Null for anything but a reentrant, read or write lock, and for a mock of one. */
  @ForceInline
  public static @Nullable Object ofLock(@Nullable Object target) {
    if (target instanceof ReentrantLock) {
      return UNSAFE.getReference(target, LOCK);
    }
    if (target instanceof ReentrantReadWriteLock.ReadLock) {
      return UNSAFE.getReference(target, READ);
    }
    return target instanceof ReentrantReadWriteLock.WriteLock
        ? UNSAFE.getReference(target, WRITE)
        : null;
  }

  /** The mode of an object that {@link #ofLock} accepts. */
  @ForceInline
  public static int mode(@Nullable Object lock) {
    if (lock instanceof ReentrantLock) {
      return Hooks.EXCLUSIVE;
    }
    return lock instanceof ReentrantReadWriteLock.ReadLock ? Hooks.READ : Hooks.WRITE;
  }

  /** A semaphore's available permits, or how often all threads hold a lock in this mode. */
  @ForceInline
  public static int count(Object sync, int mode) {
    Objects.requireNonNull(sync);
    if (mode == Hooks.PERMITS || mode == Hooks.EXCLUSIVE) {
      return UNSAFE.getIntVolatile(sync, STATE);
    }
    // A read-write lock counts its readers in the upper half of its state.
    if (WIDE) {
      long both = UNSAFE.getLongVolatile(sync, LONG_STATE);
      return (int) (mode == Hooks.READ ? both >>> 32 : both);
    }
    int both = UNSAFE.getIntVolatile(sync, STATE);
    return mode == Hooks.READ ? both >>> 16 : both & 0xFFFF;
  }

  /** The thread that holds the lock exclusively. */
  @ForceInline
  public static @Nullable Thread owner(Object sync) {
    return (Thread)
        UNSAFE.getReferenceVolatile(
            (AbstractOwnableSynchronizer) Objects.requireNonNull(sync), OWNER);
  }

  /**
   * Some bits of the identity hash, straight from the object's header, or zero if nobody has asked
   * for the hash yet. Asking would make one, which is slow. Nothing synchronizes on a synchronizer,
   * so its header is never displaced.
   */
  @ForceInline
  public static int hashBits(Object sync) {
    return (int) UNSAFE.getLong(Objects.requireNonNull(sync), 0L) >>> 11;
  }
}
