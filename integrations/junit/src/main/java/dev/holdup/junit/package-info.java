/**
 * Fails the JUnit tests that leak, release too often or deadlock. Start at {@link
 * dev.holdup.junit.HoldupExtension}.
 */
@NullMarked
package dev.holdup.junit;

import org.jspecify.annotations.NullMarked;
