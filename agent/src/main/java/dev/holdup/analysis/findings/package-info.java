/** What the detectors share, and the findings that they make. */
@NullMarked
package dev.holdup.analysis.findings;

import org.jspecify.annotations.NullMarked;
