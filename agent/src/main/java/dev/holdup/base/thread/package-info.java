/** The agent's own threads. */
@NullMarked
package dev.holdup.base.thread;

import org.jspecify.annotations.NullMarked;
