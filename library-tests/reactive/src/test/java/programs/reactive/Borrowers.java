package programs.reactive;

import com.sun.net.httpserver.HttpServer;
import io.r2dbc.h2.H2ConnectionFactory;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.web.reactive.function.client.WebClient;
import programs.Stage;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/**
 * Gets a pool of one into each kind of trouble. As in a server, its methods only assemble
 * pipelines, and another thread subscribes.
 */
public final class Borrowers {
  private static final int LARGE = 1 << 20;

  /**
   * As a service keeps them. A pool that is stuck is otherwise garbage, with all that waits for it.
   */
  private static final List<Object> POOLS = new CopyOnWriteArrayList<>();

  private final String upstream;

  private Borrowers(String upstream) {
    this.upstream = upstream;
  }

  public static void main(String[] arguments) throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/never", exchange -> {});
    server.createContext(
        "/large",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, LARGE);
            exchange.getResponseBody().write(new byte[LARGE]);
          }
        });
    server.start();
    new Borrowers("http://127.0.0.1:" + server.getAddress().getPort()).run();
    Stage.reach("stuck");
  }

  private void run() {
    WebClient catalogue = client("catalogue");
    // The correct call comes first, and leaves the connection that the other one loses.
    serve(readsItsReply(catalogue).then(dropsItsReply(catalogue)));
    serve(neverCloses(pool("exports")));
    serve(nestsATransaction(pool("orders")));
    ConnectionPool stock = pool("stock");
    serve(checkOut(stock, client("payments")));
    serve(checkOut(stock, client("payments")));
  }

  private static void serve(Mono<?> request) {
    request.subscribeOn(Schedulers.single()).subscribe();
  }

  private Mono<?> readsItsReply(WebClient client) {
    return client.get().uri(upstream + "/large").retrieve().toBodilessEntity();
  }

  private Mono<?> dropsItsReply(WebClient client) {
    return client.get().uri(upstream + "/large").retrieve().toEntityFlux(byte[].class);
  }

  private static Mono<?> neverCloses(ConnectionPool pool) {
    return pool.create().flatMap(connection -> Mono.just("exported"));
  }

  private static Mono<?> nestsATransaction(ConnectionPool pool) {
    return transaction(pool).execute(status -> audit(pool)).then();
  }

  private static Flux<?> audit(ConnectionPool pool) {
    return transaction(pool).execute(status -> DatabaseClient.create(pool).sql("select 1").then());
  }

  private Mono<?> checkOut(ConnectionPool pool, WebClient payments) {
    return transaction(pool).execute(status -> charge(payments)).then();
  }

  private Mono<String> charge(WebClient payments) {
    return payments.get().uri(upstream + "/never").retrieve().bodyToMono(String.class);
  }

  private static TransactionalOperator transaction(ConnectionPool pool) {
    return TransactionalOperator.create(
        new R2dbcTransactionManager(pool),
        new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW));
  }

  private static ConnectionPool pool(String name) {
    return kept(
        new ConnectionPool(
            ConnectionPoolConfiguration.builder(H2ConnectionFactory.inMemory(name))
                .name(name)
                .initialSize(1)
                .maxSize(1)
                .build()));
  }

  private static <T> T kept(T pool) {
    POOLS.add(pool);
    return pool;
  }

  private static WebClient client(String name) {
    HttpClient http = HttpClient.create(kept(ConnectionProvider.create(name, 1)));
    return WebClient.builder().clientConnector(new ReactorClientHttpConnector(http)).build();
  }
}
