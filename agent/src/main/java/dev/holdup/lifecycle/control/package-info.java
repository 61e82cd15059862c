/** The socket over which the command line talks to the agent in another JVM. */
@NullMarked
package dev.holdup.lifecycle.control;

import org.jspecify.annotations.NullMarked;
