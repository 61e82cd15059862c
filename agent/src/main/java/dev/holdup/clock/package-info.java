/** Time, and the decisions that depend on rates: what to sample and what to ration. */
@NullMarked
package dev.holdup.clock;

import org.jspecify.annotations.NullMarked;
