package programs.pools;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import programs.Stage;

/** Gives each key or route of its pools a known number of callers at once. */
public final class KeyedPeaks {
  private static final String HOST = "127.0.0.1";

  private static final org.apache.http.impl.conn.PoolingHttpClientConnectionManager routes4 =
      new org.apache.http.impl.conn.PoolingHttpClientConnectionManager();
  private static final org.apache.http.impl.conn.PoolingHttpClientConnectionManager ownLimit4 =
      new org.apache.http.impl.conn.PoolingHttpClientConnectionManager();
  private static final org.apache.http.impl.conn.PoolingHttpClientConnectionManager total4 =
      new org.apache.http.impl.conn.PoolingHttpClientConnectionManager();
  private static final PoolingHttpClientConnectionManager routes5 =
      new PoolingHttpClientConnectionManager();
  private static final PoolingHttpClientConnectionManager ownLimit5 =
      new PoolingHttpClientConnectionManager();
  private static final PoolingHttpClientConnectionManager total5 =
      new PoolingHttpClientConnectionManager();
  private static final PoolingHttpClientConnectionManager lax =
      PoolingHttpClientConnectionManagerBuilder.create()
          .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.LAX)
          .build();
  private static final GenericKeyedObjectPool<Integer, Object> keyed =
      new GenericKeyedObjectPool<>(new Things());
  private static final GenericKeyedObjectPool<Integer, Object> manyKeys =
      new GenericKeyedObjectPool<>(new Things());

  private static final class Things extends BaseKeyedPooledObjectFactory<Integer, Object> {
    @Override
    public Object create(Integer key) {
      return new Object();
    }

    @Override
    public PooledObject<Object> wrap(Object thing) {
      return new DefaultPooledObject<>(thing);
    }
  }

  private interface Client {
    void call(int port) throws Exception;
  }

  private final AtomicInteger served = new AtomicInteger();
  private volatile CompletableFuture<Boolean> go = new CompletableFuture<>();

  private KeyedPeaks() {}

  public static void main(String[] arguments) throws Exception {
    KeyedPeaks peaks = new KeyedPeaks();
    HttpServer north = peaks.serve();
    HttpServer south = peaks.serve();
    peaks.load(north.getAddress().getPort(), south.getAddress().getPort());
    north.stop(0);
    south.stop(0);
    burstAmongManyKeys();
    Stage.reach("done");
  }

  private void load(int north, int south) throws Exception {
    // The first route has its queue before the pool has seen a second.
    burst(client(routes4, 2, 20), north, 9, south, 1, 3);
    burst(client(routes5, 2, 20), north, 1, south, 9, 3);

    // The route with fewer callers is the worse one.
    ownLimit4.setMaxPerRoute(
        new org.apache.http.conn.routing.HttpRoute(new org.apache.http.HttpHost(HOST, south)), 1);
    burst(client(ownLimit4, 5, 20), north, 6, south, 4, 6);
    for (PoolingHttpClientConnectionManager pool : List.of(ownLimit5, lax)) {
      pool.setMaxPerRoute(new HttpRoute(new HttpHost(HOST, south)), 1);
      burst(client(pool, 5, 20), north, 6, south, 4, 6);
    }

    burst(client(total4, 5, 6), north, 4, south, 4, 6);
    burst(client(total5, 5, 6), north, 4, south, 4, 6);

    keyed.setMaxTotalPerKey(3);
    Client borrower =
        key -> {
          Object thing = keyed.borrowObject(key);
          hold();
          keyed.returnObject(key, thing);
        };
    burst(borrower, 1, 5, 2, 7, 6);
  }

  /** Far more keys than the agent keeps meters for come before the burst, and after it. */
  private static void burstAmongManyKeys() throws Exception {
    for (int key = 0; key < 600; key++) {
      List<Object> things = new ArrayList<>();
      for (int i = 0; i < (key == 300 ? 6 : 1); i++) {
        things.add(manyKeys.borrowObject(key));
      }
      for (Object thing : things) {
        manyKeys.returnObject(key, thing);
      }
    }
  }

  /** Nobody is answered until so many are being served, and all the others have queued. */
  private void burst(Client client, int first, int toFirst, int second, int toSecond, int room)
      throws InterruptedException {
    served.set(0);
    go = new CompletableFuture<>();
    List<Thread> callers = new ArrayList<>();
    for (int i = 0; i < toFirst + toSecond; i++) {
      int key = i < toFirst ? first : second;
      callers.add(Stage.start("caller-" + i, () -> client.call(key)));
      Peaks.await(
          () ->
              served.get() + callers.stream().filter(KeyedPeaks::isQueued).count()
                  == callers.size());
    }
    Stage.check(served.get() == room, "the pool lent " + served + " and not " + room);
    go.complete(true);
    for (Thread caller : callers) {
      caller.join();
    }
  }

  private static boolean isQueued(Thread caller) {
    for (StackTraceElement frame : caller.getStackTrace()) {
      String method = frame.getClassName() + "." + frame.getMethodName();
      if (method.matches(".*(ConditionObject\\.await.*|BasicFuture\\.get)")) {
        return true;
      }
    }
    return false;
  }

  private void hold() {
    served.incrementAndGet();
    go.join();
  }

  private HttpServer serve() throws IOException {
    InetAddress loopback = InetAddress.getAllByName(HOST)[0];
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.setExecutor(
        Executors.newCachedThreadPool(
            task -> {
              Thread thread = new Thread(task);
              thread.setDaemon(true);
              return thread;
            }));
    server.createContext(
        "/",
        exchange -> {
          hold();
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    return server;
  }

  private static Client client(
      org.apache.http.impl.conn.PoolingHttpClientConnectionManager pool, int each, int total) {
    pool.setDefaultMaxPerRoute(each);
    pool.setMaxTotal(total);
    var client =
        org.apache.http.impl.client.HttpClients.custom().setConnectionManager(pool).build();
    return port -> client.execute(new org.apache.http.client.methods.HttpGet(url(port))).close();
  }

  private static Client client(PoolingHttpClientConnectionManager pool, int each, int total) {
    pool.setDefaultMaxPerRoute(each);
    pool.setMaxTotal(total);
    var client = HttpClients.custom().setConnectionManager(pool).build();
    return port -> client.execute(new HttpGet(url(port)), response -> response.getCode());
  }

  private static String url(int port) {
    return "http://" + HOST + ":" + port + "/";
  }
}
