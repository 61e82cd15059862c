/** Finds the event loops that are blocked, and where. */
@NullMarked
package dev.holdup.scan.loops;

import org.jspecify.annotations.NullMarked;
