/**
 * Where the hooks arrive. This package and those below it run on the application's threads, under
 * any lock and at any stack depth. So what a hook reaches uses no library, links no lambda and
 * waits for nothing but a leaf monitor of its own.
 */
@NullMarked
package dev.holdup.record;

import org.jspecify.annotations.NullMarked;
