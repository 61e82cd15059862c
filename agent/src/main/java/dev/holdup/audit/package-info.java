/**
 * Judges single tests: follows their work across threads, and keeps exact books of what each takes
 * and gives back. It is loaded only once a test asks. What hooks reach here keeps the rules of
 * {@code record}.
 */
@NullMarked
package dev.holdup.audit;

import org.jspecify.annotations.NullMarked;
