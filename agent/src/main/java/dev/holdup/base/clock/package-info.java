/** Time, and the decisions that depend on rates: what to sample and what to ration. */
@NullMarked
package dev.holdup.base.clock;

import org.jspecify.annotations.NullMarked;
