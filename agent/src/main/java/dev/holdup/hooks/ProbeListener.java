package dev.holdup.hooks;

import org.jspecify.annotations.Nullable;

/** The agent's side of {@link Probes} and {@link Stamps}, which describe each method. */
public interface ProbeListener {
  void borrowing(int site);

  boolean before(
      int probe, @Nullable Object self, @Nullable Object argument, @Nullable Object more);

  void after(
      int probe,
      @Nullable Object self,
      @Nullable Object argument,
      @Nullable Object result,
      @Nullable Throwable thrown);

  /** A call may have to wait for this {@code StampedLock}. */
  void stampWanted(Object lock, int mode, int site, boolean timed);

  /** A call has taken the {@code StampedLock}, or has been refused. */
  void stampGiven(Object lock, int mode, int site, boolean taken);

  void stampReturned(Object lock, int mode);
}
