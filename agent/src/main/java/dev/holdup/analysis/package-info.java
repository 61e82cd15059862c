/** Findings, stalls, blame, the profile and the series, each a query over the wait graph. */
@NullMarked
package dev.holdup.analysis;

import org.jspecify.annotations.NullMarked;
