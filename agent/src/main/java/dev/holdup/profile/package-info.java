/** Adds up waiting time by the call path of the waiter, and by that of the holder. */
@NullMarked
package dev.holdup.profile;

import org.jspecify.annotations.NullMarked;
