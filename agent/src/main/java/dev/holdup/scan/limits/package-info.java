/** Reads the limits and their waiters into the graph. */
@NullMarked
package dev.holdup.scan.limits;

import org.jspecify.annotations.NullMarked;
