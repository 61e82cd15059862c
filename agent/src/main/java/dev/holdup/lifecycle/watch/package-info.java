/** Sets the recorder, the detectors and the snapshots to work, on two threads. */
@NullMarked
package dev.holdup.lifecycle.watch;

import org.jspecify.annotations.NullMarked;
