/** Reads the JDK's executors, queues, futures and virtual threads from their fields. */
@NullMarked
package dev.holdup.libraries.jdk;

import org.jspecify.annotations.NullMarked;
