package programs.pools.subjects;

import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.io.ConnectionEndpoint;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import programs.pools.Subject;

/** HttpClient 5's connection manager. A leased connection is never opened. */
public class Http5 implements Subject {
  /** The pool that has no limit over all routes. */
  public static final class Lax extends Http5 {
    public Lax() {
      super(PoolConcurrencyPolicy.LAX);
    }
  }

  private final PoolingHttpClientConnectionManager pool;
  private final HttpRoute route = new HttpRoute(new HttpHost("localhost", 80));

  public Http5() {
    this(PoolConcurrencyPolicy.STRICT);
  }

  Http5(PoolConcurrencyPolicy policy) {
    pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setPoolConcurrencyPolicy(policy)
            .setMaxConnPerRoute(SIZE)
            .build();
  }

  @Override
  public Object borrow(long millis) throws Exception {
    Timeout timeout = Timeout.ofMilliseconds(millis);
    LeaseRequest request = pool.lease("test", route, timeout, null);
    try {
      return request.get(timeout);
    } catch (TimeoutException timedOut) {
      return null;
    } finally {
      request.cancel();
    }
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.release((ConnectionEndpoint) borrowed, null, TimeValue.ZERO_MILLISECONDS);
  }

  @Override
  public int inUse() {
    return pool.getTotalStats().getLeased();
  }
}
