/** Builds the wait graph of each round. No other package asks the JVM about threads. */
@NullMarked
package dev.holdup.scan;

import org.jspecify.annotations.NullMarked;
