/** One file for each library, with all that is known of it. */
@NullMarked
package dev.holdup.libraries.known;

import org.jspecify.annotations.NullMarked;
