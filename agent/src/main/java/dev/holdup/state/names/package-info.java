/** Names locks, pools and executors from stacks, where no rewritten call site has. */
@NullMarked
package dev.holdup.state.names;

import org.jspecify.annotations.NullMarked;
