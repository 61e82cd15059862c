/** Who waits for whom at one moment, as values. */
@NullMarked
package dev.holdup.graph;

import org.jspecify.annotations.NullMarked;
