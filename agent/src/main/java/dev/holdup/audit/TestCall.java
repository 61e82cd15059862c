package dev.holdup.audit;

import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import org.jspecify.annotations.Nullable;

/** One acquire or release made for a test. The object that lists it guards its mutable fields. */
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

  /** Null if this line has used up its allowance of stacks, and only the place is known. */
  final @Nullable Throwable stack;

  /**
   * Whether the test need not release this acquire: it came after the test ended, or it takes all
   * permits only to wait for tasks.
   */
  boolean exempt;

  /** How many of its permits have not been released. */
  long left = 1;

  /** The token of the method call that acquired, if that method also releases. */
  @Nullable Object token;

  /** Ranks the candidate lines in a failure: the highest is the likeliest line to fix. */
  int suspicion;

  TestCall(TestLink link, LockStats stats, @Nullable Place place, boolean alone) {
    this.link = link;
    this.stats = stats;
    this.place = place;
    this.alone = alone;
    byExtension = link.isInExtension();
    stack =
        place == null || place.wrapper || link.test().mayTakeStack(place.id)
            ? new Throwable()
            : null;
  }
}
