package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.SIGNAL;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.UNWRAP;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** HikariCP. The item is its entry, and the application gets a new proxy of that each time. */
public final class Hikari extends PoolAdapter {
  private static final String POOL = "com.zaxxer.hikari.pool.HikariPool";
  private static final String BAG = "com.zaxxer.hikari.util.ConcurrentBag";
  private static final String PROXY = "com.zaxxer.hikari.pool.Proxy";
  private static final int IN_USE = 1;
  private static final int SHUT_DOWN = 2;

  private final Member poolName = new Member("poolName");
  private final Member poolState = new Member("poolState");
  private final Member config = new Member("config");
  private final Member maxPoolSize = new Member("maxPoolSize");
  private final Member connectionBag = new Member("connectionBag");
  private final Member listener = new Member("listener");
  private final Member sharedList = new Member("sharedList");
  private final Member poolEntry = new Member("poolEntry");
  private final Member connection = new Member("connection");
  private final Member state = new Member("state");

  public static Library library() {
    return new Library(new Hikari())
        .with(POOL_CLIENT, "com.zaxxer.hikari.")
        .with(LENDING_CALL, "com.zaxxer.hikari.getConnection")
        .with(SIGNAL, "com.zaxxer.hikari.util.SuspendResumeLock.")
        .clientOf(Peer.DATABASE, PROXY, "com.zaxxer.hikari.pool.HikariProxy");
  }

  Hikari() {
    super(
        "HikariCP",
        List.of("com.zaxxer.hikari."),
        CREATE.in(POOL, "<init>"),
        BORROW.in(POOL, "getConnection").taking("(J"),
        QUEUE.in(BAG, "borrow").before("poll(J"),
        UNWRAP.in(PROXY + "Connection", "unwrap").optional(),
        UNWRAP.in(PROXY + "Statement", "unwrap").optional(),
        UNWRAP.in(PROXY + "ResultSet", "unwrap").optional(),
        UNWRAP.in(PROXY + "DatabaseMetaData", "unwrap").optional(),
        // Not the pool's method of this name, which is skipped once the pool has shut down.
        RETURN.in("com.zaxxer.hikari.pool.PoolEntry", "recycle"),
        RETURN.in(POOL, "closeConnection").given(0));
  }

  @Override
  public Terms terms() {
    return Terms.DATABASE_CONNECTION;
  }

  @Override
  public String name(Object pool) {
    return "hikari:" + poolName.of(pool);
  }

  @Override
  public @Nullable Usage read(Object pool) {
    int used = 0;
    for (Object entry : sharedList.as(List.class, connectionBag.of(pool))) {
      used += isOut(entry) ? 1 : 0;
    }
    return poolState.number(pool) == SHUT_DOWN
        ? null
        : Usage.of(maxPoolSize.number(config.of(pool)), used);
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.purpose() == QUEUE && self != null ? listener.of(self) : self;
  }

  @Override
  public Object lent(Object proxy) {
    return poolEntry.of(proxy);
  }

  /** A statement, a result set and the metadata each know their connection. */
  @Override
  public @Nullable Object wrapped(Object proxy) {
    return poolEntry.orNull(poolEntry.isIn(proxy) ? proxy : connection.of(proxy));
  }

  @Override
  public Object handle(Object proxy) {
    return proxy;
  }

  @Override
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    return probe.argument() == Probe.NO_ARGUMENT ? self : argument;
  }

  @Override
  public boolean isOut(Object entry) {
    return state.number(entry) == IN_USE;
  }

  @Override
  protected boolean meansExhausted(Throwable thrown) {
    return thrown.getClass().getName().equals("java.sql.SQLTransientConnectionException");
  }
}
