/**
 * Follows the threads that are in somebody's way through the waits that no hook records: for a
 * future, another thread, a class's initialiser or a carrier.
 */
@NullMarked
package dev.holdup.scan.follow;

import org.jspecify.annotations.NullMarked;
