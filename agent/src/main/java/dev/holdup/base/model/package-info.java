/** The immutable values that the agent publishes. Exporters know nothing else. */
@NullMarked
package dev.holdup.base.model;

import org.jspecify.annotations.NullMarked;
