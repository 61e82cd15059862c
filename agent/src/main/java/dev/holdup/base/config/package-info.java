/** The options: their definitions, their sources and their values. */
@NullMarked
package dev.holdup.base.config;

import org.jspecify.annotations.NullMarked;
