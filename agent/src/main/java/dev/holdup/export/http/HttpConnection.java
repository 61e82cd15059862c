package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One client's one exchange: read the head, write the reply, wait for the client to hang up. The
 * last step keeps a reset, which unread input would cause, from destroying the reply in flight.
 */
final class HttpConnection {
  static final int MOST_REQUEST_BYTES = 16 * 1024;
  private static final int MOST_IGNORED_BYTES = 64 * 1024;

  /** The JDK copies each write into native memory that it then keeps, so writes stay small. */
  private static final int WRITE_BYTES = 64 * 1024;

  private final SocketChannel channel;
  private final Server.ClientLimits limits;
  private final ByteBuffer input = ByteBuffer.allocate(MOST_REQUEST_BYTES);
  private @Nullable ByteBuffer output;
  private Answer.@Nullable Later later;
  private boolean withBody;
  private boolean answered;
  private int ignored;
  private long deadline;

  HttpConnection(SocketChannel channel, Server.ClientLimits limits) {
    this.channel = channel;
    this.limits = limits;
    deadline = System.nanoTime() + limits.request().toNanos();
  }

  /** Does what can be done without waiting. False when the exchange is over. */
  boolean advance(SelectionKey key, Function<RequestHead, Answer> routes) throws IOException {
    if (!answered) {
      int known = input.position();
      if (channel.read(input) < 0) {
        return false;
      }
      Answer answer = answer(known, routes);
      if (answer == null) {
        return true;
      }
      answered = true;
      begin(answer);
    }
    if (output == null) {
      int read = channel.read(input.clear());
      ignored += read;
      return read >= 0 && ignored <= MOST_IGNORED_BYTES;
    }
    if (send(output)) {
      output = null;
      channel.shutdownOutput();
    }
    key.interestOps(output == null ? SelectionKey.OP_READ : SelectionKey.OP_WRITE);
    return true;
  }

  private void begin(Answer answer) {
    later = answer instanceof Answer.Later wait ? wait : null;
    output = answer instanceof Response reply ? reply.encode(withBody) : null;
    deadline = System.nanoTime() + (later == null ? limits.reply() : later.delay()).toNanos();
  }

  /**
   * Called at the deadline. Starts a delayed reply if one is due, and returns false if instead the
   * client has run out of time.
   */
  boolean resume(Selector selector) {
    Answer.Later due = later;
    if (due != null) {
      begin(due.reply().get());
      channel.keyFor(selector).interestOps(SelectionKey.OP_WRITE);
    }
    return due != null;
  }

  private @Nullable Answer answer(int known, Function<RequestHead, Answer> routes)
      throws IOException {
    int end = endOfHead(known);
    if (end < 0 && input.hasRemaining()) {
      return null;
    }
    String head =
        new String(input.array(), 0, end < 0 ? input.position() : end, ISO_8859_1).stripLeading();
    withBody = !head.startsWith("HEAD ");
    return end < 0 ? tooLong(head) : route(head, routes);
  }

  private static Response tooLong(String start) {
    return Response.error(
        start.contains("\n") ? "431 Request Header Fields Too Large" : "414 URI Too Long",
        "A request may have 16 KB at most.");
  }

  private Answer route(String head, Function<RequestHead, Answer> routes) throws IOException {
    RequestHead request =
        RequestHead.parse(
            head,
            (InetSocketAddress) channel.getRemoteAddress(),
            (InetSocketAddress) channel.getLocalAddress());
    return request == null
        ? Response.error("400 Bad Request", "That is not an HTTP/1.1 request.")
        : routes.apply(request);
  }

  /** Where the first empty line ends, or -1. Looks only at bytes that are new. */
  private int endOfHead(int from) {
    for (int i = Math.max(from, 2); i < input.position(); i++) {
      if (input.get(i) == '\n' && input.get(input.get(i - 1) == '\r' ? i - 2 : i - 1) == '\n') {
        return i;
      }
    }
    return -1;
  }

  private boolean send(ByteBuffer reply) throws IOException {
    while (reply.hasRemaining()) {
      int length = Math.min(reply.remaining(), WRITE_BYTES);
      int written = channel.write(reply.slice(reply.position(), length));
      reply.position(reply.position() + written);
      if (written < length) {
        return false;
      }
    }
    return true;
  }

  /** The heap that an unfinished reply takes. */
  int heldBytes() {
    return later != null ? later.heldBytes() : output == null ? 0 : output.capacity();
  }

  long nanosLeft(long now) {
    return deadline - now;
  }

  void close() {
    Server.closeQuietly(channel);
  }
}
