/** Turns scans and events, which do not change, into findings. It runs on the watchdog alone. */
@NullMarked
package dev.holdup.diagnose;

import org.jspecify.annotations.NullMarked;
