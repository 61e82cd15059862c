package dev.holdup.export.http;

import dev.holdup.base.config.Options;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Source;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** The agent's port: metrics, the report and the live page. */
public final class HttpEndpoint implements AutoCloseable {
  private final History history = new History();
  private final Access access;
  private final Routes routes;
  private final Server server;
  private final String url;
  private final boolean loopback;
  private final Log log;
  private final Health health;
  private boolean complained;

  /**
   * Binds and starts to serve. The options must have a port.
   *
   * @throws IOException with a message for the user
   */
  public static HttpEndpoint open(Options options, Source source, Log log, Health health)
      throws IOException {
    int port = options.port().orElseThrow();
    try {
      InetSocketAddress address =
          new InetSocketAddress(InetAddress.getByName(options.host()), port);
      HttpEndpoint endpoint = new HttpEndpoint(address, options, source, log, health);
      endpoint.server.start();
      return endpoint;
    } catch (IOException | IllegalArgumentException e) {
      String why = e.getMessage() == null ? e.toString() : e.getMessage();
      throw new IOException(
          "cannot listen on host="
              + options.host()
              + ",port="
              + port
              + ": "
              + why
              + " (port=0 takes a free port, port=off serves nothing)",
          e);
    }
  }

  private HttpEndpoint(
      InetSocketAddress address, Options options, Source source, Log log, Health health)
      throws IOException {
    this.log = log;
    this.health = health;
    loopback = address.getAddress().isLoopbackAddress();
    routes = new Routes(source, history, this::error);
    Server.PeriodicTask sample =
        new Server.PeriodicTask(History.PERIOD, () -> history.add(source.recentSnapshot()));
    server = new Server(address, Server.ClientLimits.USUAL, this::answer, sample, this::failed);
    url = url(options.host(), server.port());
    try {
      access = new Access(options, new InetSocketAddress(address.getAddress(), server.port()));
    } catch (IOException | RuntimeException e) {
      server.close();
      throw e;
    }
  }

  private Answer answer(RequestHead request) {
    try {
      return access.answer(request, routes::answer);
    } catch (RuntimeException | Error e) {
      return error(e);
    }
  }

  private Response error(Throwable cause) {
    failed(cause);
    return Response.error(
        "500 Internal Server Error", "Holdup could not answer: " + cause.getClass().getName());
  }

  /** The last five minutes, as the page reads them. */
  public String history() {
    return history.json();
  }

  private void failed(Throwable cause) {
    health.add(Health.Count.ERRORS_EXPORTER, 1);
    if (!complained) {
      complained = true;
      log.line("the HTTP endpoint met an error and goes on; later ones are only counted: " + cause);
    }
  }

  /**
   * The live page's address for the log, with the port that was really bound and a final slash. It
   * has the secret only where the JVM's user or root could not get in without.
   */
  public String url() {
    return access.needsSecret() ? secretUrl() : url;
  }

  /** The address with its secret, if it has one. For the eyes of the JVM's user and root only. */
  public String secretUrl() {
    return url + access.secretPath();
  }

  /** The address that the live page has on this host and port. */
  public static String url(String host, int port) {
    return "http://" + (host.contains(":") ? '[' + host + ']' : host) + ':' + port + '/';
  }

  /** Whether only this machine, or this container, can connect. */
  public boolean loopback() {
    return loopback;
  }

  @Override
  public void close() {
    server.close();
  }
}
