/** Says what holds the service up now: each queue, followed down to its root. */
@NullMarked
package dev.holdup.analysis.stall;

import org.jspecify.annotations.NullMarked;
