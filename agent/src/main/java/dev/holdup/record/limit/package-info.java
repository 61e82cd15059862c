/** What semaphores, pools, stamped locks and executors have in common. */
@NullMarked
package dev.holdup.record.limit;

import org.jspecify.annotations.NullMarked;
