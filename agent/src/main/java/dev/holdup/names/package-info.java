/** Names locks, pools and executors from stacks, where no rewritten call site has. */
@NullMarked
package dev.holdup.names;

import org.jspecify.annotations.NullMarked;
