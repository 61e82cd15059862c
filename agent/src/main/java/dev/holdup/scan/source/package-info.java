/** What the sources of the graph share. */
@NullMarked
package dev.holdup.scan.source;

import org.jspecify.annotations.NullMarked;
