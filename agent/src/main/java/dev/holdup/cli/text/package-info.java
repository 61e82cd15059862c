/** Reports and profiles as text for a terminal. */
@NullMarked
package dev.holdup.cli.text;

import org.jspecify.annotations.NullMarked;
