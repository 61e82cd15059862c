package programs.pools.subjects;

import java.util.concurrent.TimeUnit;
import org.apache.http.HttpClientConnection;
import org.apache.http.HttpHost;
import org.apache.http.conn.ConnectionPoolTimeoutException;
import org.apache.http.conn.routing.HttpRoute;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import programs.pools.Subject;

/** HttpClient 4's connection manager. A leased connection is never opened. */
public final class Http4 implements Subject {
  private final PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
  private final HttpRoute route = new HttpRoute(new HttpHost("localhost", 80));

  public Http4() {
    pool.setMaxPerRoute(route, SIZE);
  }

  @Override
  public Object borrow(long millis) throws Exception {
    try {
      return pool.requestConnection(route, null).get(millis, TimeUnit.MILLISECONDS);
    } catch (ConnectionPoolTimeoutException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.releaseConnection((HttpClientConnection) borrowed, null, 0, TimeUnit.SECONDS);
    pool.releaseConnection((HttpClientConnection) borrowed, null, 0, TimeUnit.SECONDS);
  }

  @Override
  public int inUse() {
    return pool.getTotalStats().getLeased();
  }
}
