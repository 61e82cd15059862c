/** Asks the JVM for threads, stacks and monitors, within the budget for pauses. */
@NullMarked
package dev.holdup.scan.jvm;

import org.jspecify.annotations.NullMarked;
