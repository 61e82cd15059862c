/** The profile as collapsed stacks, as pprof and as a flame graph, both ways. */
@NullMarked
package dev.holdup.export.profile;

import org.jspecify.annotations.NullMarked;
