/** Finds the instructions that lock, acquire and release, and what they are called. */
@NullMarked
package dev.holdup.instrument.sites;

import org.jspecify.annotations.NullMarked;
