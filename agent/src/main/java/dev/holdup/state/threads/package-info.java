/**
 * What each thread holds and waits for. A thread writes its own state without a lock. The watchdog
 * reads it as it changes, and checks what it read against the lock itself.
 */
@NullMarked
package dev.holdup.state.threads;

import org.jspecify.annotations.NullMarked;
