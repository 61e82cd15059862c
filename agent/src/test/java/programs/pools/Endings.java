package programs.pools;

import static programs.Stage.reach;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.core5.util.Timeout;
import org.apache.http.HttpHost;
import org.apache.http.conn.ConnectionRequest;
import org.apache.http.conn.routing.HttpRoute;
import programs.Stage;
import reactor.core.publisher.Mono;
import reactor.pool.Pool;
import reactor.pool.PoolBuilder;

/** Ends waits for full pools from outside: by an abort, and by Reactor's timeout operator. */
public final class Endings {
  private Endings() {}

  public static void main(String[] arguments) throws Exception {
    http4();
    http5();
    reactor(arguments[0]);
    reach("ended");
  }

  private static void http4() throws Exception {
    var pool = new org.apache.http.impl.conn.PoolingHttpClientConnectionManager();
    HttpRoute route = new HttpRoute(new HttpHost("localhost", 80));
    pool.setMaxPerRoute(route, 1);
    pool.requestConnection(route, null).get(1, TimeUnit.MINUTES);
    ConnectionRequest request = pool.requestConnection(route, null);
    abort(
        () -> request.get(1, TimeUnit.MINUTES),
        () -> pool.getTotalStats().getPending(),
        request::cancel);
  }

  private static void http5() throws Exception {
    PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    var route =
        new org.apache.hc.client5.http.HttpRoute(
            new org.apache.hc.core5.http.HttpHost("localhost", 80));
    pool.setMaxPerRoute(route, 1);
    Timeout minute = Timeout.ofMinutes(1);
    pool.lease("held", route, minute, null).get(minute);
    LeaseRequest request = pool.lease("aborted", route, minute, null);
    abort(() -> request.get(minute), () -> pool.getTotalStats().getPending(), request::cancel);
  }

  private static void abort(Stage.Work wait, IntSupplier pending, Runnable cancel)
      throws InterruptedException {
    Thread caller =
        Stage.start(
            "caller",
            () -> {
              try {
                wait.run();
                Stage.check(false, "the wait is aborted");
              } catch (ExecutionException | InterruptedException | CancellationException aborted) {
                // Each version has its own way to say so.
              }
            });
    while (pending.getAsInt() == 0) {
      Stage.sleep(1);
    }
    cancel.run();
    caller.join();
  }

  /** R2DBC's pool puts the same operators behind its {@code acquire}. */
  private static void reactor(String build) throws ReflectiveOperationException {
    Object builder = PoolBuilder.from(Mono.just("connection")).sizeBetween(0, 1);
    Pool<?> pool = (Pool<?>) PoolBuilder.class.getMethod(build).invoke(builder);
    pool.acquire().block();
    pool.acquire()
        .flatMap(Mono::just)
        .timeout(Duration.ofMillis(500))
        .retry(1)
        .onErrorResume(timedOut -> Mono.empty())
        .block();
    pool.acquire().timeout(Duration.ofMinutes(1)).subscribe().dispose();
  }
}
