/** Does at build time what the agent would otherwise do at every start. It is not in the jar. */
@NullMarked
package dev.holdup.instrument.build;

import org.jspecify.annotations.NullMarked;
