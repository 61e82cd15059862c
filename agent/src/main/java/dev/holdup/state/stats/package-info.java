/** The totals of each lock name, which any thread adds to without a lock. */
@NullMarked
package dev.holdup.state.stats;

import org.jspecify.annotations.NullMarked;
