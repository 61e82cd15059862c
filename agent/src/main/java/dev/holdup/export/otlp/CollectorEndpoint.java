package dev.holdup.export.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.holdup.base.thread.AgentThreads;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.common.export.Compressor;
import io.opentelemetry.sdk.common.export.HttpSenderConfig;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One URL of a collector, and a POST to it over a plain socket.
 *
 * <p>The JDK's HTTP clients will not do: the OpenTelemetry Java agent traces their requests as the
 * application's, and their threads cannot be ended on Java 17. Each request has its own connection,
 * so nothing is open between pushes. It also has its own thread, because a name lookup and a write
 * have no timeout: the caller keeps the deadline, and closes the socket under it.
 */
final class CollectorEndpoint {
  /**
   * The wait for a reply's body. Short, so that an endless one does not turn success into a
   * timeout.
   */
  private static final int BODY_PATIENCE_MILLIS = 500;

  private final URI url;
  private final int port;
  private final @Nullable SSLContext tls;
  private final String headers;

  CollectorEndpoint(HttpSenderConfig config) {
    this.url = config.getEndpoint();
    this.tls = config.getSslContext();
    // Not getHost, which is null for a name with an underscore, as Docker Compose gives them.
    this.port = url.getPort() >= 0 ? url.getPort() : portOf(authority(), tls == null ? 80 : 443);
    this.headers = headers(config);
  }

  private static int portOf(String authority, int fallback) {
    String digits = authority.substring(authority.lastIndexOf(':') + 1);
    return authority.contains(":") && digits.matches("\\d{1,5}")
        ? Integer.parseInt(digits)
        : fallback;
  }

  private static String headers(HttpSenderConfig config) {
    StringBuilder lines = new StringBuilder("Content-Type: " + config.getContentType() + "\r\n");
    Compressor compressor = config.getCompressor();
    if (compressor != null) {
      lines.append("Content-Encoding: ").append(compressor.getEncoding()).append("\r\n");
    }
    config
        .getHeadersSupplier()
        .get()
        .forEach((name, values) -> values.forEach(value -> lines.append(header(name, value))));
    return lines.toString();
  }

  private static String header(String name, String value) {
    if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || value.chars().anyMatch(Character::isISOControl)) {
      throw new ConfigurationException("a header has an illegal character");
    }
    return name + ": " + value + "\r\n";
  }

  /** The URL without any user name or password. */
  String name() {
    return url.getScheme() + "://" + authority() + url.getRawPath();
  }

  int port() {
    return port;
  }

  private String authority() {
    return url.getRawAuthority().replaceFirst(".*@", "");
  }

  private String host() {
    return authority().replaceFirst(":\\d*$", "");
  }

  CollectorReply post(byte[] body, long deadlineNanos) throws IOException, InterruptedException {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      FutureTask<CollectorReply> exchange = new FutureTask<>(() -> exchange(socket, body));
      AgentThreads.create("otlp-request", exchange).start();
      return exchange.get(deadlineNanos - System.nanoTime(), NANOSECONDS);
    } catch (TimeoutException e) {
      throw (IOException) new SocketTimeoutException("no reply in time").initCause(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  private CollectorReply exchange(Socket socket, byte[] body) throws IOException {
    InetSocketAddress proxy = proxy();
    socket.connect(
        proxy == null
            ? new InetSocketAddress(host(), port)
            : new InetSocketAddress(proxy.getHostString(), proxy.getPort()));
    socket.setTcpNoDelay(true);
    if (tls == null) {
      return post(socket, proxy == null ? url.getRawPath() : name(), body);
    }
    if (proxy != null) {
      String there = host() + ":" + port;
      write(socket, "CONNECT " + there, "Host: " + there + "\r\n", new byte[0]);
      // The proxy's reply has no body: the bytes after its head belong to the tunnel.
      CollectorReply tunnel =
          CollectorReply.read(socket.getInputStream(), InputStream::nullInputStream);
      if (!tunnel.accepted()) {
        return tunnel;
      }
    }
    try (SSLSocket secure =
        (SSLSocket) tls.getSocketFactory().createSocket(socket, host(), port, true)) {
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secure.setSSLParameters(parameters);
      return post(secure, url.getRawPath(), body);
    }
  }

  /** The HTTP proxy that the JVM's settings name for this URL, if any. */
  private @Nullable InetSocketAddress proxy() {
    ProxySelector selector = ProxySelector.getDefault();
    Proxy first = selector == null ? Proxy.NO_PROXY : selector.select(url).get(0);
    return first.type() == Proxy.Type.HTTP ? (InetSocketAddress) first.address() : null;
  }

  private CollectorReply post(Socket socket, String target, byte[] body) throws IOException {
    String lines =
        "Host: "
            + authority()
            + "\r\n"
            + headers
            + "Content-Length: "
            + body.length
            + "\r\nConnection: close\r\n";
    write(socket, "POST " + target, lines, body);
    InputStream in = new BufferedInputStream(socket.getInputStream());
    return CollectorReply.read(
        in,
        () -> {
          socket.setSoTimeout(BODY_PATIENCE_MILLIS);
          return in;
        });
  }

  private static void write(Socket socket, String start, String lines, byte[] body)
      throws IOException {
    try {
      OutputStream out = socket.getOutputStream();
      out.write((start + " HTTP/1.1\r\n" + lines + "\r\n").getBytes(UTF_8));
      out.write(body);
    } catch (SocketException hungUp) {
      // A server that refuses a request by its head may hang up early. Its reply says why.
    }
  }
}
