/** Adds up waiting time by the call path of the waiter, and by that of the holder. */
@NullMarked
package dev.holdup.analysis.profile;

import org.jspecify.annotations.NullMarked;
