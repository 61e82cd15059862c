package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Position.THROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BIND;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.FAIL;
import static dev.holdup.libraries.adapter.Probe.Purpose.GRANT;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.WRAP;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The connection pools of Apache HttpClient, which have a limit for each route. */
public final class ApacheHttpClient extends PoolAdapter {
  private static final String POOL_4 = "org.apache.http.pool.AbstractConnPool";
  private static final String STRICT = "org.apache.hc.core5.pool.StrictConnPool";
  private static final String LAX = "org.apache.hc.core5.pool.LaxConnPool";
  private static final String FUTURE = "org.apache.hc.core5.concurrent.BasicFuture";
  private static final String MANAGER =
      "org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager";
  private static final String ASYNC_MANAGER =
      "org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManager";

  private final Member isShutDown = new Member("isShutDown");
  private final Member routeToPool = new Member("routeToPool");
  private final Member maxTotal = new Member("maxTotal");
  private final Member maxPerRoute = new Member("maxPerRoute");
  private final Member defaultMaxPerRoute = new Member("defaultMaxPerRoute");
  private final Member max = new Member("max");
  private final Member hash = new Member("hash");
  private final Member table = new Member("table");
  private final Member next = new Member("next");
  private final Member val = new Member("val");
  private final Member first = new Member("first");
  private final Member leased = new Member("leased");
  private final Member poolEntry = new Member("poolEntry", "poolEntryRef");

  public static Library library() {
    return new Library(version4(), version5())
        .with(POOL_CLIENT, "org.apache.http.", "org.apache.hc.")
        .with(
            LENDING_CALL,
            "org.apache.http.execute",
            "org.apache.hc.execute",
            "org.apache.hc.executeOpen")
        .clientOf(Peer.HTTP, "org.apache.http.", "org.apache.hc.");
  }

  private ApacheHttpClient(String title, List<String> own, Probe... probes) {
    super(title, own, probes);
  }

  /** The caller's own thread waits for a connection. */
  private static ApacheHttpClient version4() {
    return new ApacheHttpClient(
        "Apache HttpClient 4",
        List.of("org.apache.http.pool.", "org.apache.http.impl.conn."),
        CREATE.in(POOL_4, "<init>"),
        BORROW.in(POOL_4, "getPoolEntryBlocking").given(0),
        QUEUE.in(POOL_4, "getPoolEntryBlocking").given(0).before("await"),
        RETURN.in(POOL_4, "release").given(0),
        WRAP.in("org.apache.http.impl.conn.CPoolProxy", "<init>").optional());
  }

  /** A lease is a future, which whoever returns a connection completes. */
  private static ApacheHttpClient version5() {
    return new ApacheHttpClient(
        "Apache HttpClient 5",
        List.of("org.apache.hc.core5.pool.", MANAGER, ASYNC_MANAGER),
        CREATE.in(STRICT, "<init>"),
        ATTEMPT.in(STRICT, "lease").given(0),
        RETURN.in(STRICT, "release").given(0),
        CREATE.in(LAX, "<init>"),
        ATTEMPT.in(LAX, "lease").given(0),
        RETURN.in(LAX, "release").given(0),
        // Its streams share one lease for as long as any is open, so the first to end returns it.
        RETURN
            .in("org.apache.hc.client5.http.impl.nio.H2SharingConnPool", "release")
            .given(0)
            .optional(),
        BIND.in(FUTURE, "<init>"),
        GRANT.in(FUTURE, "completed").given(0),
        FAIL.in(FUTURE, "failed").given(0),
        FAIL.in(FUTURE, "get").taking("(J").at(THROW),
        FAIL.in(FUTURE, "cancel"),
        WRAP.in(MANAGER + "$InternalConnectionEndpoint", "<init>").optional(),
        WRAP.in(ASYNC_MANAGER + "$InternalConnectionEndpoint", "<init>").optional());
  }

  @Override
  public Terms terms() {
    return Terms.CLIENT_CONNECTION;
  }

  @Override
  public @Nullable Usage read(Object pool) {
    if (isShutDown.number(pool) != 0) {
      return null;
    }
    long usual = defaultMaxPerRoute.number(pool);
    Map<Integer, Long> own = ownLimits(pool);
    Map<?, ?> routes = routeToPool.as(Map.class, pool);
    List<Usage> keys = new ArrayList<>();
    for (Map.Entry<?, ?> route : routes.entrySet()) {
      long limit = usual;
      if (max.isIn(route.getValue())) {
        limit = max.number(route.getValue());
      } else if (!own.isEmpty()) {
        limit = own.getOrDefault(storedHash(route), usual);
      }
      keys.add(Usage.of(limit, leased.number(route.getValue())));
    }
    return Usage.ofKeys(
        maxTotal.isIn(pool) ? maxTotal.number(pool) : Usage.UNLIMITED,
        keys.isEmpty() ? List.of(Usage.of(usual, 0)) : keys);
  }

  @Override
  public KeyLimits keyLimits(Object pool) {
    long usual = defaultMaxPerRoute.number(pool);
    return maxTotal.isIn(pool)
        ? new KeyLimits(maxTotal.number(pool), usual, ownLimits(pool))
        : new KeyLimits(Usage.UNLIMITED, usual, laxLimits(pool, usual));
  }

  /** The limits of single routes, keyed by the hash that the map has stored. */
  private Map<Integer, Long> ownLimits(Object pool) {
    Map<Integer, Long> limits = new HashMap<>();
    if (maxPerRoute.ifPresent(pool) instanceof Map<?, ?> routes) {
      for (Map.Entry<?, ?> route : routes.entrySet()) {
        if (route.getValue() instanceof Integer limit) {
          limits.put(storedHash(route), limit.longValue());
        }
      }
    }
    return limits;
  }

  /**
   * The same for the lax pool, which keeps each limit in the route's own pool. Those are in a
   * {@code ConcurrentHashMap}, whose iterator hides the hashes, so this walks its bins.
   */
  private Map<Integer, Long> laxLimits(Object pool, long usual) {
    Map<Integer, Long> limits = new HashMap<>();
    if (table.ifPresent(routeToPool.of(pool)) instanceof Object[] bins) {
      for (Object bin : bins) {
        Object node = bin != null && first.isIn(bin) ? first.orNull(bin) : bin;
        for (; node != null; node = next.orNull(node)) {
          Object route = val.orNull(node);
          if (route == null) {
            throw new ConcurrentModificationException("The map of routes is growing");
          } else if (max.number(route) != usual) {
            limits.put(storedHash(node), max.number(route));
          }
        }
      }
    }
    return limits;
  }

  /** A route's {@code hashCode} may be application code, and is not called. */
  private int storedHash(Object entry) {
    return KeyLimits.stored(hash.number(entry));
  }

  @Override
  public @Nullable Object wrapped(Object endpoint) {
    Object entry = poolEntry.ifPresent(endpoint);
    return entry instanceof AtomicReference<?> holder ? holder.get() : entry;
  }

  @Override
  public boolean isPending(@Nullable Object result) {
    return result instanceof Future;
  }

  @Override
  public boolean waitsIn(StackTraceElement frame) {
    return super.waitsIn(frame)
        || (owns(frame.getClassName()) && frame.getMethodName().equals("get"));
  }
}
