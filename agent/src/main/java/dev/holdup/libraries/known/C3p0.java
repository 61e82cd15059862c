package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.KnowsItsWaiters;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * c3p0, which has a pool for each user of a data source. The item is its {@code PooledConnection}.
 * That keeps the application's proxy, so nothing can show that the application has lost it.
 */
public final class C3p0 extends PoolAdapter implements KnowsItsWaiters {
  private static final String LIBRARY = "com.mchange.";
  private static final String IMPL = LIBRARY + "v2.c3p0.impl.";
  private static final String POOL = IMPL + "C3P0PooledConnectionPool";
  private static final String RESOURCES = LIBRARY + "v2.resourcepool.BasicResourcePool";
  private static final String BEFORE_NAME = ", dataSourceName->";

  private final Member resources = new Member("rp");
  private final Member checkoutTimeout = new Member("checkoutTimeout");
  private final Member manager = new Member("mgr");
  private final Member owner = new Member("this$0");
  private final Member broken = new Member("broken");
  private final Member max = new Member("max");
  private final Member managed = new Member("managed");
  private final Member unused = new Member("unused");
  private final Member excluded = new Member("excluded");
  private final Member acquireWaiters = new Member("acquireWaiters");
  private final Member timer = new Member("cullAndIdleRefurbishTimer");
  private final Member timerThread = new Member("thread");

  public static Library library() {
    return new Library(new C3p0())
        .with(POOL_CLIENT, LIBRARY)
        .with(LENDING_CALL, LIBRARY + "getConnection")
        .clientOf(Peer.DATABASE, IMPL + "NewProxy", IMPL + "AbstractNewProxy");
  }

  C3p0() {
    super(
        "c3p0",
        List.of(LIBRARY),
        CREATE.in(POOL, "<init>"),
        BORROW.in(POOL, "checkoutPooledConnection"),
        // To c3p0 a timeout of zero means no timeout, so such a wait has a probe of its own.
        QUEUE.in(RESOURCES, "awaitAvailable").before("wait(J", "cscAwait(J"),
        QUEUE.in(RESOURCES, "awaitAvailable").at(Probe.Position.ENTRY),
        // The second destroys a connection, which is how an unreturned one is taken back.
        RETURN.in(RESOURCES, "checkinResource", "removeResource").given(0));
  }

  @Override
  public Terms terms() {
    return Terms.DATABASE_CONNECTION;
  }

  /** The pool does not know its data source, but its timer's thread has the name, if one is set. */
  @Override
  public @Nullable String name(Object pool) {
    Object its = timer.ifPresent(resources.of(pool));
    String label =
        its != null && timerThread.ifPresent(its) instanceof Thread thread ? thread.getName() : "";
    int start = label.indexOf(BEFORE_NAME);
    int end = label.lastIndexOf(']');
    return start < 0 || end < start
        ? null
        : "c3p0:" + label.substring(start + BEFORE_NAME.length(), end);
  }

  /** A broken connection that is still out is excluded, and no longer counts against the limit. */
  @Override
  public @Nullable Usage read(Object pool) {
    Object its = resources.of(pool);
    if (broken.number(its) != 0) {
      return null;
    }
    Usage sound = Usage.of(max.number(its), managed.number(its) - unused.number(its));
    return new Usage(
        sound.limit(), sound.used() + excluded.number(its), sound.available(), sound.exhausted());
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    if (self == null || !probe.className().equals(RESOURCES)) {
      return self;
    }
    // Other code may use the resource pool for things of its own.
    Object pool = owner.ifPresent(manager.of(self));
    if (pool == null || !isA(pool.getClass(), POOL)) {
      return null;
    }
    boolean untimed = probe.purpose() == QUEUE && probe.position() == Probe.Position.ENTRY;
    return untimed && checkoutTimeout.number(pool) != 0 ? null : pool;
  }

  @Override
  protected boolean meansExhausted(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause != null && isA(cause.getClass(), LIBRARY + "v2.resourcepool.TimeoutException");
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  public boolean isAwaitedBy(Object pool, Thread thread, @Nullable Object blocker) {
    Collection<?> waiters = acquireWaiters.as(Collection.class, resources.of(pool));
    return waiters.stream().anyMatch(waiter -> waiter == thread);
  }
}
