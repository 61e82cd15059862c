package dev.holdup.audit;

import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import org.jspecify.annotations.Nullable;

/** One acquire or release on a test's behalf. The books that list it guard what changes. */
final class TestCall {
  final TestLink link;
  final LockStats stats;
  final @Nullable Place place;
  final Thread thread = Thread.currentThread();
  final long time = System.nanoTime();

  /** Whether no other test was running. */
  final boolean alone;

  /** Whether another extension made the call, or work that it began. */
  final boolean byExtension;

  /** Null if the place alone has to do. */
  final @Nullable Throwable stack;

  /**
   * For an acquire: whether the test need not undo it, because it came after its end, or is a join.
   */
  boolean exempt;

  /** The permits that it still stands for. */
  long left = 1;

  /** The token of the running call that made it. */
  @Nullable Object key;

  /** A guess, which only ranks: the higher, the likelier it is the line to fix. */
  int suspicion;

  TestCall(TestLink link, LockStats stats, @Nullable Place place, boolean alone) {
    this.link = link;
    this.stats = stats;
    this.place = place;
    this.alone = alone;
    byExtension = link.isInExtension();
    stack =
        place == null || place.wrapper || link.test().affordsStack(place.id)
            ? new Throwable()
            : null;
  }
}
