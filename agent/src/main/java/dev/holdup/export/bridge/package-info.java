/** What the libraries under {@code integrations} see of the agent: JDK types only. */
@NullMarked
package dev.holdup.export.bridge;

import org.jspecify.annotations.NullMarked;
