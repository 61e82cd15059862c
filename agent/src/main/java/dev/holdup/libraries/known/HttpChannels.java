package dev.holdup.libraries.known;

import dev.holdup.libraries.adapter.Member;
import java.util.ArrayDeque;
import java.util.LinkedList;
import org.jspecify.annotations.Nullable;

/** Reads from the handlers of a Netty channel how its HTTP exchange stands. */
final class HttpChannels {
  private static final int MOST_HANDLERS = 64;

  /** The AWS SDK's handler of whole exchanges, which was a library of its own at first. */
  private static final String STREAMS = ".HttpStreamsClientHandler";

  /** The publisher of a response's body, which is a handler until the last byte has arrived. */
  private static final String BODY = ".HttpStreamsHandler$";

  private static final String CODEC = "io.netty.handler.codec.http.HttpClientCodec";

  private final Member pipeline = new Member("pipeline");
  private final Member head = new Member("head");
  private final Member next = new Member("next");
  private final Member handler = new Member("handler");
  private final Member inFlight = new Member("inFlight");
  private final Member demand = new Member("outstandingDemand");
  private final Member buffer = new Member("buffer");
  private final Member modCount = new Member("modCount");
  private final Member unanswered = new Member("queue");

  /** Whether it is the server's turn: a response is due, or its reader has asked for more. */
  boolean awaitsResponse(Object channel) {
    Object body = find(channel, BODY, demand);
    if (body != null) {
      return demand.isNumberIn(body) && demand.number(body) > 0;
    }
    Object streams = find(channel, STREAMS, inFlight);
    if (streams != null) {
      return inFlight.isNumberIn(streams) && inFlight.number(streams) > 0;
    }
    Object codec = find(channel, CODEC, unanswered);
    return codec != null
        && unanswered.ifPresent(codec) instanceof ArrayDeque<?> requests
        && !requests.isEmpty();
  }

  /** Counts the parts of a body that have gone into its publisher's buffer, or out of it. */
  long progress(Object channel) {
    Object body = find(channel, BODY, buffer);
    return body != null && buffer.ifPresent(body) instanceof LinkedList<?> parts
        ? modCount.number(parts)
        : 0;
  }

  /** The first handler that has this text in the name of its class, and this field. */
  private @Nullable Object find(Object channel, String name, Member field) {
    Object handlers = pipeline.ifPresent(channel);
    Object context = handlers == null ? null : head.ifPresent(handlers);
    for (int i = 0; context != null && i < MOST_HANDLERS; i++) {
      Object one = handler.ifPresent(context);
      if (one != null && one.getClass().getName().contains(name) && field.isIn(one)) {
        return one;
      }
      context = next.ifPresent(context);
    }
    return null;
  }
}
