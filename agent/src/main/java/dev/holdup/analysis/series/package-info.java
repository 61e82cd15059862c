/** Builds the one immutable snapshot that every exporter reads. */
@NullMarked
package dev.holdup.analysis.series;

import org.jspecify.annotations.NullMarked;
