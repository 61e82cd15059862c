/**
 * What rewritten code calls. The build moves these classes into {@code java.lang}, under a prefix
 * that changes with their source, so each release defines its own beside any that an earlier one
 * left behind. They may use JDK types only, and only there does the JIT take orders on inlining.
 */
@NullMarked
package dev.holdup.hooks;

import org.jspecify.annotations.NullMarked;
