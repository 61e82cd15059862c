package dev.holdup.audit;

import org.jspecify.annotations.Nullable;

/**
 * Why a thread's work counts as a test's.
 *
 * @param via for {@link Relation#STARTED}, the thread that the test started
 * @param origin the stack at which the work left the test's own thread, if one was taken
 * @param since when it was last handed over
 * @param outside whether the work began outside the test's own methods, so in another JUnit
 *     extension
 */
record TestLink(
    TestRun test,
    Relation relation,
    @Nullable Thread via,
    @Nullable Throwable origin,
    long since,
    boolean outside) {
  /** Whether the current thread, which must have this link, is working for another extension. */
  boolean isInExtension() {
    return outside && !Boolean.TRUE.equals(test.rules.inOwnMethod().get());
  }

  /** How a thread is related to a test, from the most certain to the least. */
  enum Relation {
    /** The test's own thread, or a task that the test gave to an executor. */
    OWN,
    /**
     * A thread that the test started. That may be an event loop, which goes on to serve other
     * tests.
     */
    STARTED,
    /** Any other thread, while no other test runs. */
    UNLINKED
  }
}
