package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.REFUSE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.UNWRAP;
import static dev.holdup.libraries.adapter.Probe.Purpose.WRAP;

import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * commons-pool2, and so DBCP and Jedis. The pool keeps what it has lent, so only DBCP's wrapper can
 * show that the application has lost it.
 */
public final class CommonsPool extends PoolAdapter {
  private static final String POOL = "org.apache.commons.pool2.impl.GenericObjectPool";
  private static final String KEYED = "org.apache.commons.pool2.impl.GenericKeyedObjectPool";
  private static final String DBCP =
      "org.apache.commons.dbcp2.PoolingDataSource$PoolGuardConnectionWrapper";
  private static final String DELEGATING = "org.apache.commons.dbcp2.Delegating";
  private static final String[] WAITS = {"takeFirst(", "pollFirst(J", "pollFirst(L"};

  private final Member closed = new Member("closed");
  private final Member factory = new Member("factory");
  private final Member maxTotal = new Member("maxTotal");
  private final Member maxTotalPerKey = new Member("maxTotalPerKey");
  private final Member poolMap = new Member("poolMap");
  private final Member allObjects = new Member("allObjects");
  private final Member idleObjects = new Member("idleObjects");
  private final Member count = new Member("count");
  private final Member connection = new Member("connection", "_conn");

  public static Library library() {
    return new Library(new CommonsPool())
        .with(
            POOL_CLIENT, "org.apache.commons.pool2.", "org.apache.commons.dbcp2.", "redis.clients.")
        .with(
            LENDING_CALL,
            "org.apache.commons.pool2.borrowObject",
            "org.apache.commons.dbcp2.getConnection",
            "redis.clients.getResource")
        .clientOf(Peer.DATABASE, DELEGATING)
        .clientOf(Peer.REDIS, "redis.clients.");
  }

  CommonsPool() {
    super(
        "commons-pool2",
        List.of("org.apache.commons.pool2."),
        CREATE.in(POOL, "<init>"),
        BORROW.in(POOL, "borrowObject"),
        QUEUE.in(POOL, "borrowObject").before(WAITS),
        RETURN.in(POOL, "returnObject", "invalidateObject").given(0),
        REFUSE.in(POOL, "returnObject"),
        CREATE.in(KEYED, "<init>"),
        BORROW.in(KEYED, "borrowObject").given(0),
        QUEUE.in(KEYED, "borrowObject").given(0).before(WAITS),
        RETURN.in(KEYED, "returnObject", "invalidateObject").given(1),
        REFUSE.in(KEYED, "returnObject"),
        WRAP.in(DBCP, "<init>").optional(),
        UNWRAP.in(DBCP, "getDelegate", "getInnermostDelegate").optional(),
        UNWRAP.in(DELEGATING + "Connection", "unwrap").optional(),
        UNWRAP.in(DELEGATING + "Statement", "unwrap").optional());
  }

  @Override
  public @Nullable Usage read(Object pool) {
    if (closed.number(pool) != 0) {
      return null;
    }
    if (!poolMap.isIn(pool)) {
      return Usage.of(maxTotal.number(pool), active(pool));
    }
    long each = maxTotalPerKey.number(pool);
    List<Usage> keys = new ArrayList<>();
    for (Object objects : poolMap.as(Map.class, pool).values()) {
      keys.add(Usage.of(each, active(objects)));
    }
    return Usage.ofKeys(maxTotal.number(pool), keys.isEmpty() ? List.of(Usage.of(each, 0)) : keys);
  }

  @Override
  public @Nullable KeyLimits keyLimits(Object pool) {
    return poolMap.isIn(pool)
        ? new KeyLimits(maxTotal.number(pool), maxTotalPerKey.number(pool), Map.of())
        : null;
  }

  /** Leaves out DBCP's statement caches: a statement may stay open as long as its connection. */
  @Override
  public boolean isWatched(Object pool) {
    return !poolMap.isIn(pool)
        || !factory.of(pool).getClass().getName().endsWith(".PoolingConnection");
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return self != null && isWatched(self) ? self : null;
  }

  private long active(Object objects) {
    return allObjects.number(objects) - count.number(idleObjects.of(objects));
  }

  /** A statement leads to the application's wrapper, and that to the item. */
  @Override
  public @Nullable Object wrapped(Object wrapper) {
    Object inner = connection.isIn(wrapper) ? connection.orNull(wrapper) : null;
    return inner != null && inner.getClass().getName().equals(DBCP) ? wrapped(inner) : inner;
  }

  /** The same exception says that a new object could not be activated or validated. */
  @Override
  protected boolean meansExhausted(Throwable thrown) {
    return thrown instanceof NoSuchElementException
        && !String.valueOf(thrown.getMessage()).startsWith("Unable to");
  }
}
