package dev.holdup.follow;

import dev.holdup.observe.Waiter;

/** One followed wait. It counts from when it was first seen. */
public record Await(Waiter waiter, Target target) {
  public Tie tie() {
    return waiter.timed() ? target.tie().weakest(Tie.LOOSE) : target.tie();
  }
}
