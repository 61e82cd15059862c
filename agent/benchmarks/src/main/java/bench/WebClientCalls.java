package bench;

import java.util.Objects;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;

/**
 * Four calls at a time through a {@code WebClient}, to a server on loopback that answers at once.
 */
final class WebClientCalls implements Workload {
  private static final int STEP = 100;
  private static final int AT_ONCE = 4;

  private final WebClient client;

  WebClientCalls() {
    DisposableServer server =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .handle((request, response) -> response.sendString(Mono.just("7")))
            .bindNow();
    client =
        WebClient.builder()
            .baseUrl("http://127.0.0.1:" + server.port())
            .clientConnector(
                new ReactorClientHttpConnector(
                    HttpClient.create(ConnectionProvider.create("stock", 2 * AT_ONCE))))
            .build();
  }

  @Override
  public int step() {
    return Objects.requireNonNull(
            Flux.range(0, STEP).flatMap(any -> level(), AT_ONCE).count().block())
        .intValue();
  }

  private Mono<String> level() {
    return client.get().uri("/level").retrieve().bodyToMono(String.class);
  }
}
