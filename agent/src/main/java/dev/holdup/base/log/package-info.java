/** The agent's lines on stderr. */
@NullMarked
package dev.holdup.base.log;

import org.jspecify.annotations.NullMarked;
