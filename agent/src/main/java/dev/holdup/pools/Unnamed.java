package dev.holdup.pools;

import dev.holdup.adapters.PoolAdapter;
import dev.holdup.jdk.IdentityTable;
import org.jspecify.annotations.Nullable;

/** A pool that has been made, and has had neither a borrower nor a limit since. */
final class Unnamed extends IdentityTable.Entry<Unnamed> {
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
    super(pool, adapter);
    this.adapter = adapter;
    this.creator = creator;
    this.given = given;
    this.signal = signal;
  }
}
