/**
 * What rests on the JDK's internals: the state inside its locks, and a table that takes no lock.
 */
@NullMarked
package dev.holdup.base.jdk;

import org.jspecify.annotations.NullMarked;
