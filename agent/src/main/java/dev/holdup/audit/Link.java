package dev.holdup.audit;

import org.jspecify.annotations.Nullable;

/**
 * Why a thread's work counts as a test's.
 *
 * @param via for {@link Basis#STARTED}, the thread that the test started
 * @param origin the stack at which the work left the test's own thread, if one was taken
 * @param since when it was last handed over
 */
record Link(
    TestRun test, Basis basis, @Nullable Thread via, @Nullable Throwable origin, long since) {
  /** From the surest to the least sure. */
  enum Basis {
    /** The test's own thread, or a task that such a thread gave to an executor. */
    OWN,
    /** A thread that it started. That may be an event loop, which goes on to serve other tests. */
    STARTED,
    /** Any other thread, while no other test runs. */
    MEANWHILE
  }
}
