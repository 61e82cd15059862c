/** The accounts of pools, executors and stamped locks: what each has lent, and who waits for it. */
@NullMarked
package dev.holdup.record.pools;

import org.jspecify.annotations.NullMarked;
