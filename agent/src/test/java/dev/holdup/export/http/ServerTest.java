package dev.holdup.export.http;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServerTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Duration SOON = Duration.ofMillis(300);
  private static final int BIG = 16 << 20;
  private static final String SMALL_REQUEST = "GET /small HTTP/1.1\r\n\r\n";
  private static final String BIG_REQUEST = "GET /big HTTP/1.1\r\n\r\n";

  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final List<Client> clients = new ArrayList<>();
  private Server.PeriodicTask periodic = new Server.PeriodicTask(NEVER, () -> {});
  private Server server;

  private int start(Server.ClientLimits limits) throws IOException {
    server =
        new Server(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            limits,
            request -> Response.ok("text/plain", new byte[request.path().equals("/big") ? BIG : 1]),
            periodic,
            this::failed);
    server.start();
    return server.port();
  }

  /** Fails in turn, as telling of an error does when the heap is full. */
  private void failed(Throwable cause) {
    errors.add(cause);
    throw new OutOfMemoryError();
  }

  private Client connect() throws IOException {
    clients.add(new Client(server.port()));
    return clients.get(clients.size() - 1);
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
    for (Client client : clients) {
      client.close();
    }
    assertThat(errors).isEmpty();
  }

  @Test
  void stalledClientsBeyondTheLimitDoNotKeepANewOneOut() throws IOException {
    int port = start(new Server.ClientLimits(4, NEVER, NEVER, Long.MAX_VALUE));
    Client downloading = connect().send(BIG_REQUEST).firstByte();
    Client oldestIdle = connect();
    for (int i = 0; i < 20; i++) {
      connect().send("GET /sm");
    }
    assertThat(Client.exchange(port, SMALL_REQUEST)).startsWith("HTTP/1.1 200");
    assertThat(oldestIdle.rest()).isEmpty();
    assertThat(downloading.rest().length()).isGreaterThan(BIG);
  }

  @Test
  void drippingDoesNotExtendTheDeadline() throws Exception {
    start(new Server.ClientLimits(4, SOON, NEVER, Long.MAX_VALUE));
    Client dripping = connect().send("GET /");
    eventually(() -> assertThatIOException().isThrownBy(() -> dripping.send("a")));
  }

  @Test
  void clientThatNeverReadsIsCutOffInTime() throws Exception {
    start(new Server.ClientLimits(4, NEVER, SOON, Long.MAX_VALUE));
    Client deaf = connect().send(BIG_REQUEST).firstByte();
    eventually(() -> assertThatIOException().isThrownBy(() -> deaf.send("a")));
  }

  @Test
  void unreadRepliesCannotPileUp() throws IOException {
    start(new Server.ClientLimits(4, NEVER, NEVER, 1 << 20));
    Client deaf = connect().send(BIG_REQUEST).firstByte();
    assertThat(connect().send(BIG_REQUEST).rest().length()).isGreaterThan(BIG);
    assertThat(deaf.rest().length()).isLessThan(BIG);
  }

  @Test
  void requestMayArriveInPieces() throws Exception {
    start(new Server.ClientLimits(4, NEVER, NEVER, 0));
    Client client = connect();
    for (char c : "\r\nGET /small?a=b HTTP/1.0\r\nA: b\r\n\r\n".toCharArray()) {
      client.send(String.valueOf(c));
      Thread.sleep(2);
    }
    assertThat(client.rest()).startsWith("HTTP/1.1 200");
  }

  @Test
  void oversizedRequestIsRefused() throws IOException {
    String request = "GET / HTTP/1.1\r\nA: " + "a".repeat(HttpConnection.MOST_REQUEST_BYTES);
    assertThat(Client.exchange(start(Server.ClientLimits.USUAL), request))
        .startsWith("HTTP/1.1 431");
    assertThat(
            Client.exchange(
                server.port(), "HEAD /" + "a".repeat(HttpConnection.MOST_REQUEST_BYTES)))
        .startsWith("HTTP/1.1 414")
        .endsWith("\r\n\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\n\n\n",
        "hello\n\n",
        "PRI * HTTP/2.0\r\n\r\n",
        "GET / HTTP/1.1\r\nno colon\r\n\r\n",
        "GET / HTTP/1.1\r\nHost : a\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nhost: b\r\n\r\n",
        "GET / HTTP/1.1\r\nA: b\r\n folded: c\r\n\r\n",
        "GET / HTTP/1.1\r\nA: b\rC: d\r\n\r\n",
        "GET / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n",
        "GET / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n",
        "GET * HTTP/1.1\r\n\r\n",
        "GET http:///small HTTP/1.1\r\n\r\n",
        "GET http://me@localhost/ HTTP/1.1\r\n\r\n"
      })
  void nonsenseIsRefused(String request) throws IOException {
    assertThat(Client.exchange(start(Server.ClientLimits.USUAL), request))
        .startsWith("HTTP/1.1 400");
  }

  @Test
  void failingChoreIsRepeatedAndServingGoesOn() throws Exception {
    periodic =
        new Server.PeriodicTask(
            SOON,
            () -> {
              throw new IllegalStateException();
            });
    int port = start(Server.ClientLimits.USUAL);
    eventually(() -> assertThat(errors).hasSizeGreaterThan(1));
    assertThat(Client.exchange(port, SMALL_REQUEST)).startsWith("HTTP/1.1 200");
    server.close();
    errors.clear();
  }
}
