package dev.holdup.instrument.sites;

import dev.holdup.base.config.DeclaredPool;
import dev.holdup.base.model.Kind;
import dev.holdup.state.site.Site.Operation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which calls may reach a watched lock. A class's ancestry is unknown without loading it, so any
 * owner that could be a lock matches, and the hook tests the receiver.
 *
 * @param timedWaits whether calls of {@code Object.wait(long)} need a hook of their own
 * @param created the class whose constructor calls are {@link Operation#CREATE} sites
 * @param names a quick filter for the names of the matching methods and of {@code created}
 */
public record LockCalls(
    boolean monitors,
    boolean locks,
    boolean semaphores,
    boolean timedWaits,
    String created,
    BorrowCalls borrows,
    NameFilter names) {
  public static final String SEMAPHORE = "java/util/concurrent/Semaphore";

  private static final String TIMEOUT = "JLjava/util/concurrent/TimeUnit;)Z";

  private static final Set<String> JDK_LOCKS =
      Set.of(
          "java/util/concurrent/locks/Lock",
          "java/util/concurrent/locks/ReentrantLock",
          "java/util/concurrent/locks/ReentrantReadWriteLock$ReadLock",
          "java/util/concurrent/locks/ReentrantReadWriteLock$WriteLock");

  private record Overloads(Operation operation, Set<String> descriptors) {}

  private static final Map<String, Overloads> BY_NAME =
      Map.of(
          "lock", new Overloads(Operation.LOCK, Set.of("()V")),
          "lockInterruptibly", new Overloads(Operation.LOCK, Set.of("()V")),
          "tryLock", new Overloads(Operation.LOCK, Set.of("()Z", "(" + TIMEOUT)),
          "unlock", new Overloads(Operation.UNLOCK, Set.of("()V")),
          "acquire", new Overloads(Operation.ACQUIRE, Set.of("()V", "(I)V")),
          "acquireUninterruptibly", new Overloads(Operation.ACQUIRE, Set.of("()V", "(I)V")),
          "tryAcquire",
              new Overloads(
                  Operation.ACQUIRE, Set.of("()Z", "(I)Z", "(" + TIMEOUT, "(I" + TIMEOUT)),
          "drainPermits", new Overloads(Operation.ACQUIRE, Set.of("()I")),
          "release", new Overloads(Operation.RELEASE, Set.of("()V", "(I)V")),
          "reducePermits", new Overloads(Operation.RELEASE, Set.of("(I)V")));

  public LockCalls(
      boolean monitors,
      boolean locks,
      boolean semaphores,
      boolean timedWaits,
      String created,
      BorrowCalls borrows) {
    this(monitors, locks, semaphores, timedWaits, created, borrows, filter(created, borrows));
  }

  private static NameFilter filter(String created, BorrowCalls borrows) {
    List<String> names = new ArrayList<>(List.of("wait", created));
    names.addAll(BY_NAME.keySet());
    names.addAll(StampHooks.NAMES);
    names.addAll(borrows.names());
    return new NameFilter(names);
  }

  public static LockCalls of(Set<Kind> kinds, List<DeclaredPool> pools) {
    boolean monitors = kinds.contains(Kind.MONITOR);
    boolean locks =
        kinds.contains(Kind.REENTRANT_LOCK)
            || kinds.contains(Kind.READ_LOCK)
            || kinds.contains(Kind.WRITE_LOCK);
    return new LockCalls(
        monitors,
        locks,
        kinds.contains(Kind.SEMAPHORE),
        monitors && isWaitNative(),
        SEMAPHORE,
        kinds.contains(Kind.POOL) ? BorrowCalls.of(pools) : BorrowCalls.NONE);
  }

  /** Matches the construction of one subclass of {@code Semaphore}, among the usual calls. */
  static LockCalls creating(Class<?> subclass) {
    return new LockCalls(
        false, false, true, false, subclass.getName().replace('.', '/'), BorrowCalls.NONE);
  }

  /** Whether {@code Object.wait(long)} has no body to hook, as on Java 17. */
  public static boolean isWaitNative() {
    try {
      return Modifier.isNative(Object.class.getMethod("wait", long.class).getModifiers());
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean isTimedWait(String name, String descriptor) {
    return timedWaits && name.equals("wait") && descriptor.equals("(J)V");
  }

  /**
   * What a call of this instance method may do, or null.
   *
   * @param caller the class that makes the call
   * @param parent that class's superclass
   */
  @Nullable Operation operation(
      String owner,
      String name,
      String descriptor,
      boolean isInterface,
      String caller,
      @Nullable String parent) {
    if (name.equals("<init>")) {
      return semaphores && owner.equals(created) ? Operation.CREATE : null;
    }
    if (borrows.matches(owner, name, caller)) {
      return Operation.BORROW;
    }
    if (locks && !isInterface && StampHooks.matches(owner, name, descriptor)) {
      return Operation.STAMP;
    }
    Overloads overloads = BY_NAME.get(name);
    if (overloads == null || !overloads.descriptors().contains(descriptor)) {
      return null;
    }
    String ancestor = owner.equals(caller) && !isInterface && parent != null ? parent : owner;
    boolean jdk = ancestor.startsWith("java/") || ancestor.startsWith("javax/");
    boolean plausible =
        (overloads.operation() == Operation.LOCK || overloads.operation() == Operation.UNLOCK)
            ? locks && (!jdk || JDK_LOCKS.contains(ancestor) || JDK_LOCKS.contains(owner))
            : semaphores && !isInterface && (!jdk || ancestor.equals(SEMAPHORE));
    return plausible ? overloads.operation() : null;
  }
}
