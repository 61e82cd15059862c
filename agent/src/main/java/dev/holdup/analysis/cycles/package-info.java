/** Deadlocks, and locks that are taken in opposite orders. */
@NullMarked
package dev.holdup.analysis.cycles;

import org.jspecify.annotations.NullMarked;
