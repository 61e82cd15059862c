package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.SIGNAL;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BIND;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.FAIL;
import static dev.holdup.libraries.adapter.Probe.Purpose.GRANT;
import static dev.holdup.libraries.adapter.Probe.Purpose.REFUSE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.base.model.Outcome;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin's coroutine {@code Semaphore} and {@code Mutex}. A caller that must wait is suspended, and
 * its continuation is later resumed with the permit, or cancelled.
 */
public final class Coroutines extends PoolAdapter {
  private static final String SEMAPHORE = "kotlinx.coroutines.sync.SemaphoreImpl";

  /** Has the semaphore's methods from version 1.9 on. */
  private static final String BASE = "kotlinx.coroutines.sync.SemaphoreAndMutexImpl";

  private static final String MUTEX = "kotlinx.coroutines.sync.MutexImpl";
  private static final String CONTINUATION = "kotlinx.coroutines.CancellableContinuation";
  private static final String SUSPENDS = "(Lkotlin/coroutines/Continuation;";

  private final Member permits = new Member("permits");
  private final Member available = new Member("_availablePermits", "_availablePermits$volatile");

  public static Library library() {
    CoroutineScheduler scheduler = new CoroutineScheduler();
    return new Library(new Coroutines(), scheduler, new CoroutineIo(scheduler))
        .with(POOL_CLIENT, "kotlin.", "kotlinx.coroutines.")
        // It only paces a flow, and a flow that fails drops it with permits still out.
        .with(SIGNAL, "kotlinx.coroutines.flow.");
  }

  Coroutines() {
    super(
        "Kotlin's Semaphore and Mutex",
        List.of("kotlinx.coroutines.sync."),
        CREATE.in(SEMAPHORE, "<init>"),
        ATTEMPT.in(SEMAPHORE, "acquire").taking(SUSPENDS).optional(),
        ATTEMPT.in(SEMAPHORE, "tryAcquire").optional(),
        RETURN.in(SEMAPHORE, "release").optional(),
        REFUSE.in(SEMAPHORE, "release").optional(),
        ATTEMPT.in(BASE, "acquire").taking(SUSPENDS),
        ATTEMPT.in(BASE, "tryAcquire"),
        RETURN.in(BASE, "release"),
        REFUSE.in(BASE, "release"),
        CREATE.in(MUTEX, "<init>"),
        ATTEMPT.in(MUTEX, "lock"),
        ATTEMPT.in(MUTEX, "tryLock"),
        RETURN.in(MUTEX, "unlock"),
        REFUSE.in(MUTEX, "unlock"),
        BIND.in(CONTINUATION + "Kt", "getOrCreateCancellableContinuation"),
        GRANT.in(CONTINUATION + "Impl", "completeResume"),
        FAIL.in(CONTINUATION + "Impl", "cancel").given(0));
    note(Quirk.ONLY_COUNTS, Quirk.NEVER_PARKS, Quirk.NESTS_ATTEMPTS);
  }

  @Override
  public Usage read(Object pool) {
    if (isMutex(pool) && !permits.isIn(pool)) {
      return Usage.of(1, Member.ask(pool, "isLocked") ? 1 : 0);
    }
    // Below zero it counts the waiters.
    long limit = permits.number(pool);
    return Usage.of(limit, limit - Math.max(0, available.number(pool)));
  }

  @Override
  public boolean startsAsSignal(Object pool) {
    return read(pool).available() == 0;
  }

  /** A flow's own semaphore is not its collector's, and keeps the library's name. */
  @Override
  public boolean isSkippedInNames(String className) {
    return super.isSkippedInNames(className) && !KnownLibraries.isSignal(className);
  }

  private static boolean isMutex(Object pool) {
    return pool.getClass().getName().equals(MUTEX);
  }

  /** From version 1.7 on a mutex is a semaphore too, and calls the semaphore's methods. */
  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return self != null && isMutex(self) == probe.className().equals(MUTEX) ? self : null;
  }

  /** The marker of a suspended call is the only enum that these methods return. */
  @Override
  public boolean isPending(@Nullable Object result) {
    return result instanceof Enum;
  }

  /** A cancelled caller counts as interrupted, unless {@code withTimeout} cancelled it. */
  @Override
  public Outcome failure(Throwable thrown, boolean waited) {
    if (thrown.getClass().getName().endsWith(".TimeoutCancellationException")) {
      return Outcome.TIMEOUT;
    }
    return Outcome.INTERRUPTED;
  }
}
