package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.UNWRAP;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.KnowsItsWaiters;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Druid. The item is the driver's connection, since that is all that some ways of discarding one
 * are given. The application gets a new wrapper of it each time.
 */
public final class Druid extends PoolAdapter implements KnowsItsWaiters {
  private static final String LIBRARY = "com.alibaba.druid.";
  private static final String POOL = LIBRARY + "pool.DruidDataSource";
  private static final String POOLED = LIBRARY + "pool.DruidPooled";
  private static final String HOLDER = LIBRARY + "pool.DruidConnectionHolder";

  private final Member name = new Member("name");
  private final Member inited = new Member("inited");
  private final Member closed = new Member("closed");
  private final Member maxActive = new Member("maxActive");
  private final Member activeCount = new Member("activeCount");
  private final Member notEmpty = new Member("notEmpty");
  private final Member conn = new Member("conn");
  private final Member stmt = new Member("stmt");

  public static Library library() {
    return new Library(new Druid())
        .with(POOL_CLIENT, LIBRARY)
        .with(LENDING_CALL, LIBRARY + "getConnection")
        .clientOf(Peer.DATABASE, POOLED);
  }

  Druid() {
    super(
        "Druid",
        List.of(LIBRARY),
        CREATE.in(POOL, "<init>"),
        BORROW.in(POOL, "getConnectionDirect"),
        QUEUE.in(POOL, "takeLast", "pollLast").before("await"),
        UNWRAP.in(LIBRARY + "pool.PoolableWrapper", "unwrap").optional(),
        UNWRAP.in(POOLED + "Connection", "getConnection").optional(),
        RETURN.in(POOL, "recycle", "discardConnection").given(0));
  }

  @Override
  public Terms terms() {
    return Terms.DATABASE_CONNECTION;
  }

  /** Only a name that was set. Druid's default name changes with each start. */
  @Override
  public @Nullable String name(Object pool) {
    return name.orNull(pool) instanceof String given ? "druid:" + given : null;
  }

  /** It is constructed first and configured afterwards, so it has no limit until it has started. */
  @Override
  public @Nullable Usage read(Object pool) {
    long limit = inited.number(pool) == 0 ? Usage.UNLIMITED : maxActive.number(pool);
    return closed.number(pool) != 0 ? null : Usage.of(limit, activeCount.number(pool));
  }

  @Override
  public Object lent(Object wrapper) {
    return wrapped(wrapper);
  }

  @Override
  public Object handle(Object wrapper) {
    return wrapper;
  }

  /**
   * A result set knows its statement, that its connection, and that the driver's. One that is
   * closed leads nowhere, and stands for itself.
   */
  @Override
  public Object wrapped(Object part) {
    String type = part.getClass().getName();
    Object inner =
        !type.startsWith(POOLED) && !type.equals(HOLDER)
            ? null
            : conn.isIn(part) ? conn.orNull(part) : stmt.ifPresent(part);
    return inner == null ? part : wrapped(inner);
  }

  @Override
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    return argument == null ? null : wrapped(argument);
  }

  /** The second is its refusal of one waiter too many. */
  @Override
  protected boolean meansExhausted(Throwable thrown) {
    String type = thrown.getClass().getName();
    return type.equals(LIBRARY + "pool.GetConnectionTimeoutException")
        || (type.equals("java.sql.SQLException")
            && String.valueOf(thrown.getMessage()).startsWith("maxWaitThreadCount"));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Blockers are identities.
  public boolean isAwaitedBy(Object pool, Thread thread, @Nullable Object blocker) {
    return notEmpty.of(pool) == blocker;
  }
}
