package programs.servers;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A Vert.x server that leaves its blocking work to the workers, and its client. */
final class VertxWorkload implements Workload {
  private static final String HOST = "127.0.0.1";
  private static final Buffer BODY = Buffer.buffer("x".repeat(2_000));

  private final AtomicLong answered = new AtomicLong();
  private Vertx vertx;
  private HttpClient client;
  private int port;

  @Override
  public void start(Path folder, int port, int secondPort) {
    this.port = port;
    vertx = Vertx.vertx();
    await(vertx.createHttpServer().requestHandler(this::echo).listen(port, HOST));
    client = vertx.createHttpClient();
  }

  private void echo(HttpServerRequest request) {
    request
        .body()
        .compose(body -> vertx.executeBlocking(() -> store(body), false))
        .onSuccess(body -> request.response().end(body));
  }

  private static Buffer store(Buffer body) throws InterruptedException {
    Thread.sleep(10);
    return body;
  }

  @Override
  public void addTo(Load load) {
    load.repeat("caller", 4, Duration.ofMillis(50), this::call);
  }

  private void call() {
    Buffer reply =
        await(
            client
                .request(HttpMethod.POST, port, HOST, "/")
                .compose(request -> request.send(BODY).compose(HttpClientResponse::body)));
    Load.check(reply.equals(BODY), "every body comes back");
    answered.incrementAndGet();
  }

  @Override
  public long settle() {
    return answered.get();
  }

  @Override
  public void stop() {
    await(vertx.close());
  }

  private static <T> T await(Future<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }
}
