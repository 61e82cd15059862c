package dev.holdup.record.pools;

import dev.holdup.base.jdk.WeakTable;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.state.names.Creator;
import org.jspecify.annotations.Nullable;

/** A pool that has been made, and has had neither a borrower nor a limit since. */
final class UnnamedPool extends WeakTable.Entry<Object, UnnamedPool> {
  final PoolAdapter adapter;
  final @Nullable Creator creator;
  final GivenNames.@Nullable Given given;
  final boolean signal;

  UnnamedPool(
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
