/** Judges the time that event loops spend blocked. */
@NullMarked
package dev.holdup.analysis.loops;

import org.jspecify.annotations.NullMarked;
