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
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat's JDBC pool. The item is its {@code PooledConnection}, and the application gets a new
 * proxy each time, which leads to the item through a chain of interceptors.
 */
public final class TomcatJdbc extends PoolAdapter implements KnowsItsWaiters {
  private static final String PACKAGE = "org.apache.tomcat.jdbc.pool.";
  private static final String POOL = PACKAGE + "ConnectionPool";
  private static final String LAST_INTERCEPTOR = PACKAGE + "ProxyConnection";

  /**
   * A counter and a hash follow. They change with each start, so this name is never used for a
   * series.
   */
  private static final String DEFAULT_NAME = "Tomcat Connection Pool[";

  private final Member poolProperties = new Member("poolProperties");
  private final Member copyOfSettings = new Member("configurationSnapshot");
  private final Member name = new Member("name");
  private final Member maxActive = new Member("maxActive");
  private final Member closed = new Member("closed");
  private final Member busy = new Member("busy");
  private final Member count = new Member("count");
  private final Member idle = new Member("idle");
  private final Member waiters = new Member("waiters");
  private final Member sync = new Member("sync");
  private final Member notEmpty = new Member("notEmpty");
  private final Member next = new Member("next");
  private final Member connection = new Member("connection");

  public static Library library() {
    return new Library(new TomcatJdbc())
        .with(POOL_CLIENT, PACKAGE)
        .with(LENDING_CALL, PACKAGE + "getConnection")
        .clientOf(Peer.DATABASE, LAST_INTERCEPTOR, PACKAGE + "StatementFacade$");
  }

  TomcatJdbc() {
    super(
        "Tomcat JDBC",
        List.of(PACKAGE),
        CREATE.in(POOL, "<init>"),
        // A loan begins with its proxy. A new pool also borrows from itself, to fill up.
        BORROW.in(POOL, "setupConnection"),
        BORROW.in(POOL, "borrowConnection").taking("(I").at(Probe.Position.THROW),
        QUEUE.in(POOL, "borrowConnection").before("poll(J"),
        UNWRAP.in(LAST_INTERCEPTOR, "unwrap").optional(),
        // The second destroys a connection, which is how an abandoned one is taken back.
        RETURN.in(POOL, "returnConnection", "release").given(0));
  }

  /**
   * Newer pools work from a copy of their settings. In older ones a data source can serve as the
   * settings, and then passes on its own.
   */
  private Object settings(Object owner) {
    if (copyOfSettings.isIn(owner)) {
      return copyOfSettings.of(owner);
    }
    return poolProperties.isIn(owner) ? settings(poolProperties.of(owner)) : owner;
  }

  @Override
  public Terms terms() {
    return Terms.DATABASE_CONNECTION;
  }

  @Override
  public @Nullable String name(Object pool) {
    return name.ifPresent(settings(pool)) instanceof String given && !given.startsWith(DEFAULT_NAME)
        ? "tomcat-jdbc:" + given
        : null;
  }

  @Override
  public @Nullable Usage read(Object pool) {
    return closed.number(pool) != 0
        ? null
        : Usage.of(maxActive.number(settings(pool)), count.number(busy.of(pool)));
  }

  @Override
  public @Nullable Object lent(Object proxy) {
    return wrapped(Proxy.getInvocationHandler(proxy));
  }

  @Override
  public @Nullable Object wrapped(Object interceptor) {
    Object inner = next.orNull(interceptor);
    return inner == null ? connection.orNull(interceptor) : wrapped(inner);
  }

  @Override
  public Object handle(Object proxy) {
    return proxy;
  }

  /** An asynchronous borrow first asks without waiting, and queues if it is refused. */
  @Override
  protected boolean meansExhausted(Throwable thrown) {
    return thrown.getClass().getName().equals(PACKAGE + "PoolExhaustedException")
        && !String.valueOf(thrown.getMessage()).contains("] NoWait: ");
  }

  /** The fair queue has a latch for each waiter, and the unfair one a condition for all. */
  @Override
  @SuppressWarnings("ReferenceEquality") // Blockers are identities.
  public boolean isAwaitedBy(Object pool, Thread thread, @Nullable Object blocker) {
    Object queue = idle.of(pool);
    if (waiters.ifPresent(queue) instanceof Collection<?> latches) {
      return latches.stream().anyMatch(latch -> latch != null && sync.of(latch) == blocker);
    }
    return blocker != null && notEmpty.ifPresent(queue) == blocker;
  }
}
