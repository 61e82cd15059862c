package dev.holdup.base.jdk;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import java.lang.ref.WeakReference;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** What the JDK's locks know of their holders, read without calling anything of a subclass. */
public final class SyncInternals {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final String READ_WRITE = "java.util.concurrent.locks.ReentrantReadWriteLock$Sync";
  private static final long FIRST_READER = offset(READ_WRITE, "firstReader");
  private static final long FIRST_READER_COUNT = offset(READ_WRITE, "firstReaderHoldCount");
  private static final long READ_HOLDS = offset(READ_WRITE, "readHolds");
  private static final long COUNT = offset(READ_WRITE + "$HoldCounter", "count");
  private static final long LOCALS = offset("java.lang.Thread", "threadLocals");
  private static final long LOCAL_HASH = offset("java.lang.ThreadLocal", "threadLocalHashCode");
  private static final long TABLE = offset("java.lang.ThreadLocal$ThreadLocalMap", "table");
  private static final long VALUE = offset("java.lang.ThreadLocal$ThreadLocalMap$Entry", "value");

  private SyncInternals() {}

  private static long offset(String type, String field) {
    return UNSAFE.objectFieldOffset(Class.forName(Object.class.getModule(), type), field);
  }

  /** The kind of one of the modes in {@link Hooks}. */
  public static Kind kind(int mode) {
    return switch (mode) {
      case Hooks.PERMITS -> Kind.SEMAPHORE;
      case Hooks.EXCLUSIVE -> Kind.REENTRANT_LOCK;
      case Hooks.READ -> Kind.READ_LOCK;
      default -> Kind.WRITE_LOCK;
    };
  }

  /**
   * What a parked thread's blocker belongs to, if it is a lock. A read-write one is a write lock.
   */
  public static @Nullable Kind kindOf(Object blocker) {
    String type = blocker.getClass().getName();
    if (type.startsWith("java.util.concurrent.Semaphore$")) {
      return Kind.SEMAPHORE;
    }
    if (type.startsWith("java.util.concurrent.locks.ReentrantLock$")) {
      return Kind.REENTRANT_LOCK;
    }
    return type.startsWith("java.util.concurrent.locks.ReentrantReadWriteLock$")
        ? Kind.WRITE_LOCK
        : null;
  }

  /** How often all threads together hold the lock in this way. */
  public static int holdCount(Object sync, Kind kind) {
    return Syncs.count(
        sync,
        kind == Kind.REENTRANT_LOCK
            ? Hooks.EXCLUSIVE
            : kind == Kind.READ_LOCK ? Hooks.READ : Hooks.WRITE);
  }

  /**
   * How often this thread holds it. Of a thread that has ended, the JDK forgets most read holds.
   */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  public static int holdCount(Object sync, Kind kind, Thread thread) {
    if (kind != Kind.READ_LOCK) {
      return Syncs.owner(sync) == thread ? holdCount(sync, kind) : 0;
    }
    return UNSAFE.getReference(sync, FIRST_READER) == thread
        ? UNSAFE.getInt(sync, FIRST_READER_COUNT)
        : laterReaderCount(UNSAFE.getReference(sync, READ_HOLDS), thread);
  }

  /**
   * The read hold count of any reader but the first, from the thread-local where the JDK keeps it.
   */
  private static int laterReaderCount(Object threadLocal, Thread thread) {
    Object locals = UNSAFE.getReference(thread, LOCALS);
    if (locals == null || !(UNSAFE.getReference(locals, TABLE) instanceof Object[] table)) {
      return 0;
    }
    int first = UNSAFE.getInt(threadLocal, LOCAL_HASH);
    for (int i = 0; i < table.length; i++) {
      if (!(table[(first + i) & (table.length - 1)] instanceof WeakReference<?> entry)) {
        break;
      }
      Object counter = entry.get() == threadLocal ? UNSAFE.getReference(entry, VALUE) : null;
      if (counter != null) {
        return UNSAFE.getInt(counter, COUNT);
      }
    }
    return 0;
  }

  /** Whether HotSpot has inflated the monitor, as it does for any that a thread has to wait for. */
  public static boolean isInflated(Object monitor) {
    return (UNSAFE.getLong(monitor, 0L) & 3) == 2;
  }
}
