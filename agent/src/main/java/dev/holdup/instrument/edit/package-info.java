/** Puts the calls of the hooks into a method. */
@NullMarked
package dev.holdup.instrument.edit;

import org.jspecify.annotations.NullMarked;
