package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.UNWRAP;

import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.KnowsItsWaiters;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Agroal, the pool of Quarkus. The item is its handler, and the application gets a new wrapper of
 * that each time. A transaction keeps its handler until it ends, however often it is asked for a
 * connection and whichever wrappers are closed.
 */
public final class Agroal extends PoolAdapter implements KnowsItsWaiters {
  private static final String POOL = "io.agroal.pool.ConnectionPool";
  private static final String HANDLER = "io.agroal.pool.ConnectionHandler";
  private static final String WRAPPERS = "io.agroal.pool.wrapper.";
  private static final String QUARKUS = "io.quarkus.agroal.runtime.";
  private static final String BEFORE_NAME = "Datasource '";

  private final Member configuration = new Member("configuration");
  private final Member supplier = new Member("this$0");
  private final Member maxSize = new Member("maxSize");
  private final Member acquisitionTimeout = new Member("acquisitionTimeout");
  private final Member housekeepingExecutor = new Member("housekeepingExecutor");
  private final Member allConnections = new Member("allConnections");
  private final Member data = new Member("data");
  private final Member queue = new Member("synchronizer", "handlerTransferQueue");
  private final Member listeners = new Member("listeners");
  private final Member datasourceName = new Member("datasourceName");
  private final Member state = new Member("state");
  private final Member enlisted = new Member("enlisted");
  private final Member handler = new Member("handler");
  private final Member wrappedConnection = new Member("wrappedConnection");
  private final Member owner = new Member("connection", "statement");

  public static Library library() {
    return new Library(new Agroal())
        .with(POOL_CLIENT, "io.agroal.", QUARKUS)
        .with(LENDING_CALL, "io.agroal.getConnection", "io.agroal.getReadOnlyConnection")
        .clientOf(Peer.DATABASE, WRAPPERS);
  }

  Agroal() {
    super(
        "Agroal",
        List.of("io.agroal."),
        CREATE.in(POOL, "<init>"),
        // Recovery and the health check queue like any borrower.
        BORROW.in(
            POOL, "getConnection", "getReadOnlyConnection", "getRecoveryConnection", "isHealthy"),
        QUEUE
            .in(POOL, "handlerFromSharedCache", "waitAvailableHandler")
            .before("tryAcquireNanos(JJ", "poll(J"),
        // A borrower with no timeout may first wait for a second only, behind those before it.
        QUEUE.in(POOL, "waitAvailableHandler").at(Probe.Position.ENTRY).optional(),
        UNWRAP.in(WRAPPERS + "ConnectionWrapper", "unwrap").optional(),
        UNWRAP.in(WRAPPERS + "StatementWrapper", "unwrap").optional(),
        UNWRAP.in(WRAPPERS + "ResultSetWrapper", "unwrap").optional(),
        UNWRAP.in(HANDLER, "transactionStart"),
        RETURN.in(POOL, "returnConnectionHandler").given(0),
        // A flush may destroy a connection that is out.
        RETURN.in(HANDLER, "closeConnection"));
  }

  @Override
  public Terms terms() {
    return Terms.DATABASE_CONNECTION;
  }

  /** Agroal has no names, but Quarkus gives each pool a listener that logs under one. */
  @Override
  public @Nullable String name(Object pool) {
    for (Object listener : listeners.orNull(pool) instanceof Object[] all ? all : new Object[0]) {
      if (listener != null
          && listener.getClass().getName().startsWith(QUARKUS)
          && datasourceName.ifPresent(listener) instanceof String label
          && label.startsWith(BEFORE_NAME)) {
        return "agroal:" + label.substring(BEFORE_NAME.length(), label.length() - 1);
      }
    }
    return null;
  }

  /** The pool's own count of what is in use may stand still while its metrics are off. */
  @Override
  public @Nullable Usage read(Object pool) {
    int used = 0;
    for (Object one : data.as(Object[].class, allConnections.of(pool))) {
      used += one != null && isOut(one) ? 1 : 0;
    }
    return housekeepingExecutor.as(ThreadPoolExecutor.class, pool).isShutdown()
        ? null
        : Usage.of(maxSize.number(settings(pool)), used);
  }

  private Object settings(Object pool) {
    return supplier.of(configuration.of(pool));
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    boolean untimed = probe.purpose() == QUEUE && probe.position() == Probe.Position.ENTRY;
    return untimed
            && self != null
            && !acquisitionTimeout.as(Duration.class, settings(self)).isZero()
        ? null
        : self;
  }

  /** Null for recovery and the health check, whose connections the application never gets. */
  @Override
  public @Nullable Object lent(Object result) {
    return wrappedConnection.isIn(result) ? handler.of(result) : null;
  }

  @Override
  public boolean beginsLoan(@Nullable Object item, boolean lentAlready) {
    return item != null && !lentAlready;
  }

  @Override
  public boolean isRefusal(@Nullable Object result) {
    return false;
  }

  @Override
  public @Nullable Object handle(Object wrapper) {
    return isInUse(handler.of(wrapper)) ? null : wrapper;
  }

  /** A result set knows its statement, that its connection, and that the handler. */
  @Override
  public @Nullable Object wrapped(Object part) {
    if (enlisted.isIn(part)) {
      return part;
    }
    Object outer = handler.isIn(part) ? handler.orNull(part) : owner.ifPresent(part);
    return outer == null ? null : wrapped(outer);
  }

  @Override
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    return probe.argument() == Probe.NO_ARGUMENT ? self : argument;
  }

  /** One that is marked for a flush keeps its place in the pool until it comes back. */
  @Override
  public boolean isOut(Object item) {
    String now = state.as(Enum.class, item).name();
    return now.equals("CHECKED_OUT") || now.equals("FLUSH");
  }

  @Override
  public boolean isInUse(Object item) {
    return enlisted.number(item) != 0;
  }

  /** Only the messages tell its exceptions apart. */
  @Override
  public @Nullable Outcome failure(Throwable thrown, boolean waited) {
    boolean plain = thrown.getClass().getName().equals("java.sql.SQLException");
    String message = plain ? String.valueOf(thrown.getMessage()) : "";
    if (message.startsWith("Interrupted while acquiring")) {
      return Outcome.INTERRUPTED;
    }
    return message.contains("cquisition timeout") ? Outcome.TIMEOUT : null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Blockers are identities.
  public boolean isAwaitedBy(Object pool, Thread thread, @Nullable Object blocker) {
    return queue.of(pool) == blocker;
  }
}
