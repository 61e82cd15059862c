/** Every bound on the memory, the stacks and the pauses that the agent takes. */
@NullMarked
package dev.holdup.base.budget;

import org.jspecify.annotations.NullMarked;
