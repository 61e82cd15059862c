/** Parses class files, and follows the values and the control flow of their methods. */
@NullMarked
package dev.holdup.instrument.code;

import org.jspecify.annotations.NullMarked;
