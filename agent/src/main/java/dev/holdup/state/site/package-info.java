/** The places in the code that lock, the stacks that lead there, and how both are shown. */
@NullMarked
package dev.holdup.state.site;

import org.jspecify.annotations.NullMarked;
