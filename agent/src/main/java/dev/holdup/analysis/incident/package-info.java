/**
 * Keeps the stalls that held callers up for long, with their roots, their victims and their causes.
 */
@NullMarked
package dev.holdup.analysis.incident;

import org.jspecify.annotations.NullMarked;
