/**
 * What Holdup knows of each pool and executor: which of its methods to hook, and how to read its
 * state without taking its locks.
 */
@NullMarked
package dev.holdup.adapters;

import org.jspecify.annotations.NullMarked;
