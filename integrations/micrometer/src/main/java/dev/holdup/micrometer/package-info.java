/**
 * Puts the agent's series in a Micrometer registry. Start at {@link
 * dev.holdup.micrometer.HoldupMetrics}.
 */
@NullMarked
package dev.holdup.micrometer;

import org.jspecify.annotations.NullMarked;
