package dev.holdup.pools;

import dev.holdup.adapters.PoolAdapter;
import dev.holdup.jdk.WeakTable;
import dev.holdup.names.Creator;
import org.jspecify.annotations.Nullable;

/** A pool that has been made, and has had neither a borrower nor a limit since. */
final class Unnamed extends WeakTable.Entry<Object, Unnamed> {
  final PoolAdapter adapter;
  final @Nullable Creator creator;
  final GivenNames.@Nullable Given given;
  final boolean signal;

  Unnamed(
      Object pool,
      PoolAdapter adapter,
      @Nullable Creator creator,
      GivenNames.@Nullable Given given,
      boolean signal) {
    super(pool, WeakTable.keyOf(pool, adapter));
    this.adapter = adapter;
    this.creator = creator;
    this.given = given;
    this.signal = signal;
  }
}
