/**
 * Looks at what is recorded and at the JVM's threads, and says who waits for what and who holds it.
 */
@NullMarked
package dev.holdup.observe;

import org.jspecify.annotations.NullMarked;
