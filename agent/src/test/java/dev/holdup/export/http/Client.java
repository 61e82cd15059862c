package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A bare socket to a test's own server, for requests that an HTTP client would not send. */
final class Client implements AutoCloseable {
  private final Socket socket = new Socket();

  Client(int port) throws IOException {
    this(InetAddress.getLoopbackAddress(), port);
  }

  Client(InetAddress address, int port) throws IOException {
    socket.setReceiveBufferSize(16 * 1024);
    socket.setSoTimeout(30_000);
    socket.connect(new InetSocketAddress(address, port));
  }

  static String exchange(int port, String request) throws IOException {
    try (Client client = new Client(port)) {
      return client.send(request).rest();
    }
  }

  Client send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  /** Waits until the reply has begun. */
  Client firstByte() throws IOException {
    socket.getInputStream().readNBytes(1);
    return this;
  }

  /** All that comes until the server hangs up. */
  String rest() throws IOException {
    return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
