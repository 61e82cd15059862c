/** Finds the waiters and holders of locks and monitors. */
@NullMarked
package dev.holdup.scan.locks;

import org.jspecify.annotations.NullMarked;
