package dev.holdup.hooks;

import org.jspecify.annotations.Nullable;

/**
 * The agent's side of the hooks.
 *
 * <p>A {@code sync} is the lock's inner synchronizer, which is also what a parked thread names as
 * its blocker. Modes and outcomes are the constants of {@link Hooks}. A {@code weight} is how many
 * calls a sampled one stands for, zero for one that is not sampled, or {@link Hooks#UNDRAWN}.
 *
 * <p>Each public call that takes a lock reports at most one of: {@link #acquired} or {@link
 * #locked}; {@link #refused}; or {@link #queueing} and then {@link #dequeued}.
 */
public interface Recorder {
  // From rewritten monitors. Monitors describes the tokens.

  long entering(@Nullable Object monitor, int site, int weight);

  long entered(Object monitor, int site, long token);

  long enteredMethod(@Nullable Object monitor, int site, int weight);

  void exited(@Nullable Object monitor, int site, long token);

  // From rewritten call sites.

  /** This site is about to take the lock. */
  void locking(Object sync, int site, int weight);

  /**
   * A lock that was taken unrecorded at this stamp is about to be unlocked, and the coarse clock
   * has moved since. Here and below, the stamp may also be {@link Hooks#announcedToken}.
   */
  void unlockingLate(Object sync, int mode, int site, long stamp);

  /** A lock that was taken unrecorded at this stamp may stay held after its token is gone. */
  void keptLocked(Object sync, int mode, int site, long stamp);

  /** A method reference at this site will take the lock. */
  void introduce(Object sync, int site);

  /** This site is about to construct a semaphore. */
  void creating(int site, @Nullable String label);

  /** This site is about to acquire or release. */
  void calling(
      Object sync,
      int site,
      @Nullable CallToken token,
      @Nullable String label,
      @Nullable Object owner);

  /** The call with this token is ending, with permits still out. */
  void keptPermits(CallToken token, boolean thrown);

  // From inside the JDK's methods.

  /** On entering {@code Object.wait}. */
  void waiting(Object monitor);

  /** On leaving {@code Object.wait}, in any way. */
  void waited(Object monitor);

  /** At the end of a constructor of {@code Semaphore}. */
  void created(Object semaphore, Object sync, int permits);

  /** The first attempt took the permits. */
  void acquired(Object sync, int permits, int weight);

  /** The first attempt took the permits of an {@link Untracked} semaphore, at this site. */
  void acquiredUntracked(int site);

  /** After {@code drainPermits}, with its result, which may be zero or negative. */
  void drained(Object sync, int permits);

  /** Before zero or more permits are returned. */
  void releasing(Object sync, int permits);

  /** After {@code reducePermits} returned. */
  void reduced(Object sync, int permits);

  /** The first attempt took or re-entered the lock. A bounded attempt is a {@code tryLock}. */
  void locked(Object sync, int mode, boolean bounded);

  /** Before an unlock, whether or not the thread holds the lock. */
  void unlocking(Object sync, int mode);

  /** After an unlock threw {@code IllegalMonitorStateException}. */
  void unlockRefused(Object sync, int mode);

  /** The first attempt failed, and the thread is about to queue. A lock counts as one permit. */
  void queueing(Object sync, int mode, int permits, boolean timed);

  /** The attempt that queued is over. */
  void dequeued(Object sync, int mode, int permits, int outcome);

  /** An attempt failed without queueing: rejected, or interrupted before it began. */
  void refused(Object sync, int mode, int permits, int outcome);

  /** On entering one of the {@code await} methods of a condition of this synchronizer. */
  void awaiting(Object sync);

  /** On leaving that method, in any way. */
  void awaited(Object sync);
}
