package dev.holdup.audit;

import org.jspecify.annotations.Nullable;

/**
 * Why a thread's work counts as a test's.
 *
 * @param via for {@link Basis#STARTED}, the thread that the test started
 * @param origin the stack at which the work left the test's own thread, if one was taken
 * @param since when it was last handed over
 * @param outside whether it began outside the test's own methods, where its other extensions run
 */
record TestLink(
    TestRun test,
    Basis basis,
    @Nullable Thread via,
    @Nullable Throwable origin,
    long since,
    boolean outside) {
  /** For the thread that has this link: whether it is now working for one of those extensions. */
  boolean isInExtension() {
    return outside && !Boolean.TRUE.equals(test.terms.inOwnMethod().get());
  }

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
