/** Reads the current span from the application's own tracing library. Uses no library itself. */
@NullMarked
package dev.holdup.libraries.trace;

import org.jspecify.annotations.NullMarked;
