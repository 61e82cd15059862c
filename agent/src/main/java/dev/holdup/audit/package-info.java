/**
 * Judges single tests: follows their work across threads, and records every acquire and release of
 * each test. It is loaded only once a test asks. Code that runs in a hook follows the same rules as
 * {@code record}.
 */
@NullMarked
package dev.holdup.audit;

import org.jspecify.annotations.NullMarked;
