/** Finds JVMs on this machine, attaches to them, and talks to their agents. */
@NullMarked
package dev.holdup.cli.jvm;

import org.jspecify.annotations.NullMarked;
