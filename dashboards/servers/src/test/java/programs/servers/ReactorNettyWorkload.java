package programs.servers;

import static programs.servers.Load.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.ByteBufFlux;
import reactor.netty.DisposableServer;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.HttpResources;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;

/**
 * A Reactor Netty server, and its client with fewer pooled connections than requests. Some go over
 * HTTP/2, which keeps its connections.
 */
final class ReactorNettyWorkload implements Workload {
  private static final String HOST = "127.0.0.1";
  private static final String BODY = "x".repeat(2_000);
  private static final int CONNECTIONS = 4;
  private static final int BURST = 6;

  private final ConnectionProvider pool =
      ConnectionProvider.builder("pool")
          .maxConnections(CONNECTIONS)
          .pendingAcquireMaxCount(100)
          .build();
  private final AtomicLong answered = new AtomicLong();
  private DisposableServer server;
  private HttpClient client;

  @Override
  public void start(Path folder, int port, int secondPort) {
    server =
        HttpServer.create()
            .host(HOST)
            .port(port)
            .protocol(HttpProtocol.HTTP11, HttpProtocol.H2C)
            .handle(
                (request, response) ->
                    response.sendString(
                        request
                            .receive()
                            .aggregate()
                            .asString()
                            .publishOn(Schedulers.boundedElastic())))
            .bindNow();
    client = HttpClient.create(pool).host(HOST).port(port);
  }

  @Override
  public void addTo(Load load) {
    load.repeat("burst", 2, Duration.ofMillis(250), this::burst);
  }

  private void burst() {
    long echoed =
        Flux.range(0, BURST)
            .flatMap(i -> echo(i == 0 ? client.protocol(HttpProtocol.H2C) : client))
            .filter(BODY::equals)
            .count()
            .block();
    check(echoed == BURST, "every body comes back");
    answered.addAndGet(echoed);
  }

  private static Mono<String> echo(HttpClient client) {
    return client
        .post()
        .uri("/")
        .send(ByteBufFlux.fromString(Mono.just(BODY)))
        .responseSingle((response, body) -> body.asString());
  }

  @Override
  public long settle() {
    return answered.get();
  }

  @Override
  public void stop() {
    pool.disposeLater().block();
    server.disposeNow();
    HttpResources.disposeLoopsAndConnectionsLater().block();
    Schedulers.shutdownNow();
  }
}
