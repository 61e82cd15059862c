package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Peer;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One kind of pool. An <em>item</em> is the object by which the pool knows what it has lent. A pool
 * that only counts has none.
 */
public abstract class PoolAdapter extends Adapter {
  /** How a pool differs from the usual one, which lends objects to threads that queue for them. */
  public enum Quirk {
    /** It lends no object. */
    ONLY_COUNTS,
    /** No thread parks for it: a request or a coroutine waits instead. */
    NEVER_PARKS,
    /** Only the length of an attempt shows that it had to wait. */
    HIDES_ITS_QUEUE,
    /** An attempt inside another on the same pool is just a part of that one. */
    NESTS_ATTEMPTS,
    /** What it lends may stay out for any time with nothing wrong. */
    LENDS_FOR_LONG,
    /** A request that has no answer yet is a wait only once it has passed a {@code QUEUE} hook. */
    QUEUES_LATER,
    /** An item that is in use is its request's, whatever the thread that asked for it does. */
    LENDS_TO_REQUESTS,
    /** It has no count of its own, and may be given what it has not lent. */
    DECLARED
  }

  private int quirks;

  protected PoolAdapter(String title, List<String> own, Probe... probes) {
    super(title, Kind.POOL, own, probes);
  }

  /** Declares the pool's quirks. Call it from the constructor. */
  protected final void note(Quirk... its) {
    for (Quirk quirk : its) {
      quirks |= 1 << quirk.ordinal();
    }
  }

  public final boolean has(Quirk quirk) {
    return (quirks & 1 << quirk.ordinal()) != 0;
  }

  /**
   * The pool's own figures, read with none of its locks and none of the application's code. Null
   * once it is closed.
   *
   * @throws java.util.ConcurrentModificationException if it changed while it was read
   */
  public abstract @Nullable Usage read(Object pool);

  /** Null unless the pool has a limit for each key or route. It is read as {@link #read} reads. */
  public @Nullable KeyLimits keyLimits(Object pool) {
    return null;
  }

  /** The words that messages use for what it lends. */
  public Terms terms() {
    return has(Quirk.ONLY_COUNTS) ? Terms.PERMIT : Terms.OBJECT;
  }

  /** Whether this instance is one to watch. */
  public boolean isWatched(Object pool) {
    return true;
  }

  /** The pool that a hook in this object is about; null if the call does not count. */
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return self;
  }

  /** The key or route in the argument of an {@link Probe.Purpose#ATTEMPT} hook. */
  public Object key(Object argument) {
    return argument;
  }

  /**
   * The request object that a hook binds, queues or answers.
   *
   * @param passed for a hook before a call, that call's first argument
   */
  public @Nullable Object request(
      Probe probe, @Nullable Object self, @Nullable Object argument, @Nullable Object passed) {
    return self;
  }

  /** The item behind the result of a borrow, or null if there is none. */
  public @Nullable Object lent(Object result) {
    return has(Quirk.ONLY_COUNTS) ? null : result;
  }

  /** Whether a borrow that has succeeded, and has given this item, begins a loan. */
  public boolean beginsLoan(@Nullable Object item, boolean lentAlready) {
    return true;
  }

  /** The object that the application needs to return the item, if the pool does not refer to it. */
  public @Nullable Object handle(Object result) {
    return null;
  }

  /** The item that a {@link Probe.Purpose#RETURN} hook's method gives back. */
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    return probe.argument() == Probe.NO_ARGUMENT ? null : argument;
  }

  /**
   * The item in the object of a {@link Probe.Purpose#WRAP} or {@link Probe.Purpose#UNWRAP} hook.
   */
  public @Nullable Object wrapped(Object wrapper) {
    return null;
  }

  /** Whether the pool itself has the item marked as lent, as far as that can be read. */
  public boolean isOut(Object item) {
    return true;
  }

  /** Whether the item's own fields show that somebody awaits or reads a reply on it. */
  public boolean isInUse(Object item) {
    return false;
  }

  /** A number that changes while somebody reads from the item, however slowly. */
  public long progress(Object item) {
    return 0;
  }

  /** What its connections lead to, if those who ask for them are Reactor's subscribers. */
  public @Nullable Peer pipelinesPeer() {
    return null;
  }

  /** Whose answer the item's own fields show to be awaited, if any. */
  public @Nullable Peer awaits(Object item) {
    return null;
  }

  /** Whether an attempt with this result has taken nothing. */
  public boolean isRefusal(@Nullable Object result) {
    return result == null || Boolean.FALSE.equals(result);
  }

  /** Whether an attempt with this result gets its answer by way of a request object. */
  public boolean isPending(@Nullable Object result) {
    return false;
  }

  /** How a borrow that threw has ended; null if the pool's limit had no part in it. */
  public @Nullable Outcome failure(Throwable thrown, boolean waited) {
    if (isCancellation(thrown) || isCancellation(thrown.getCause())) {
      return Outcome.INTERRUPTED;
    }
    return !meansExhausted(thrown) ? null : waited ? Outcome.TIMEOUT : Outcome.REJECTED;
  }

  private static boolean isCancellation(@Nullable Throwable thrown) {
    return thrown instanceof InterruptedException || thrown instanceof CancellationException;
  }

  /** The outcome of a request that the current thread is cancelling without an exception. */
  public Outcome cancellation() {
    return Outcome.INTERRUPTED;
  }

  /** Whether a borrow that threw this did so because nothing was left. */
  protected boolean meansExhausted(Throwable thrown) {
    return thrown instanceof TimeoutException;
  }

  /** Whether a pool that has just been made is there to wake its callers, and not to limit them. */
  public boolean startsAsSignal(Object pool) {
    return false;
  }

  /** Whether a thread that is parked under this frame waits for a pool of this kind. */
  public boolean waitsIn(StackTraceElement frame) {
    for (Probe probe : has(Quirk.NEVER_PARKS) ? List.<Probe>of() : probes) {
      if ((probe.purpose() == Probe.Purpose.BORROW || probe.purpose() == Probe.Purpose.ATTEMPT)
          && probe.className().equals(frame.getClassName())
          && probe.methods().contains(frame.getMethodName())) {
        return true;
      }
    }
    return false;
  }
}
