package dev.holdup.record;

import dev.holdup.hooks.CallToken;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.state.site.Place;
import dev.holdup.state.threads.ThreadState;
import org.jspecify.annotations.Nullable;

/**
 * The call of a semaphore that a hook has interrupted.
 *
 * @param place null if no site announced it, and no stack could be afforded
 * @param token of the running call, if its method both acquires and releases
 * @param site as announced, or zero
 */
record SemaphoreCall(
    ThreadState thread,
    SemaphoreLimit semaphore,
    @Nullable Place place,
    @Nullable CallToken token,
    int site) {

  /** Whether the same running method is known to have asked before. */
  boolean isAgain() {
    return token != null && token.again;
  }
}
