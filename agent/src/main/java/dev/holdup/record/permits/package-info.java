/**
 * Permit accounting. A permit has no identity, so this keeps what is known, which is counts and
 * what happens within one running call, apart from any guess at which release returned which
 * permit.
 */
@NullMarked
package dev.holdup.record.permits;

import org.jspecify.annotations.NullMarked;
