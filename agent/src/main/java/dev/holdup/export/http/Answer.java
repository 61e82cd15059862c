package dev.holdup.export.http;

import java.time.Duration;
import java.util.function.Supplier;

/** What a request gets: a reply, now or after a while. */
sealed interface Answer permits Response, Answer.Later {
  /**
   * A reply that is made once this time has passed. Others are served meanwhile.
   *
   * @param heldBytes about how much of the heap it keeps until then
   */
  record Later(Duration delay, int heldBytes, Supplier<Response> reply) implements Answer {}
}
