/** Who waits for whom at one moment, as values. */
@NullMarked
package dev.holdup.scan.graph;

import org.jspecify.annotations.NullMarked;
