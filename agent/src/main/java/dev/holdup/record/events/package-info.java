/**
 * Turns finished waits and holds into totals, and passes events on to the watchdog and the audit.
 */
@NullMarked
package dev.holdup.record.events;

import org.jspecify.annotations.NullMarked;
