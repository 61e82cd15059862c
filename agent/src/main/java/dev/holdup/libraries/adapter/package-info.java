/** What an adapter for a pool or an executor is made of. */
@NullMarked
package dev.holdup.libraries.adapter;

import org.jspecify.annotations.NullMarked;
