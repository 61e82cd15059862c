/** Sets the recorder, the detectors and the snapshots to work, on two threads. */
@NullMarked
package dev.holdup.watch;

import org.jspecify.annotations.NullMarked;
