/** Leaks, long holds and releases that had no acquire. */
@NullMarked
package dev.holdup.analysis.holds;

import org.jspecify.annotations.NullMarked;
