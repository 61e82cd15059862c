package dev.holdup.adapters;

import static dev.holdup.adapters.Probe.Position.ENTRY;
import static dev.holdup.adapters.Probe.Role.ATTEMPT;
import static dev.holdup.adapters.Probe.Role.BIND;
import static dev.holdup.adapters.Probe.Role.CREATE;
import static dev.holdup.adapters.Probe.Role.FAIL;
import static dev.holdup.adapters.Probe.Role.GRANT;
import static dev.holdup.adapters.Probe.Role.RETURN;

import dev.holdup.model.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reactor Pool, and so R2DBC's and Reactor Netty's. The item is the reference that it lends. */
final class ReactorPool extends PoolAdapter {
  private static final String BORROWER = "AbstractPool$Borrower";
  private static final int ACQUIRED = 1;

  private final Member pool = new Member("pool");
  private final Member state = new Member("state");

  /** Takes the package, since Reactor Netty has a copy under another. */
  ReactorPool(String title, String in) {
    super(
        title,
        List.of(in),
        CREATE.in(in + "SimpleDequePool", "<init>"),
        CREATE.in(in + "SimpleFifoPool", "<init>"),
        CREATE.in(in + "SimpleLifoPool", "<init>"),
        ATTEMPT.in(in + BORROWER, "request"),
        BIND.in(in + BORROWER, "request").at(ENTRY),
        GRANT.in(in + BORROWER, "deliver").given(0),
        FAIL.in(in + BORROWER, "fail").given(0),
        FAIL.in(in + BORROWER, "run").meaning(Outcome.TIMEOUT),
        FAIL.in(in + BORROWER, "cancel").meaning(Outcome.INTERRUPTED),
        RETURN.in(
            in + "AbstractPool$AbstractPooledRef",
            "markReleased",
            "markInvalidate",
            "markSoftInvalidate",
            "markDestroy"));
  }

  @Override
  public @Nullable Usage read(Object pool) {
    return Boolean.TRUE.equals(Member.call(pool, "isDisposed"))
        ? null
        : Usage.of(
            Member.callForNumber(pool, "getMaxAllocatedSize"),
            Member.callForNumber(pool, "acquiredSize"));
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.role() == ATTEMPT && self != null ? pool.of(self) : self;
  }

  @Override
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    return self;
  }

  @Override
  public boolean isOut(Object reference) {
    return state.number(reference) == ACQUIRED;
  }

  @Override
  public boolean isPending(@Nullable Object result) {
    return true;
  }

  /** A full queue may also throw out a request that has waited. */
  @Override
  public @Nullable Outcome failure(Throwable thrown, boolean waited) {
    return thrown.getClass().getName().endsWith("PendingLimitException") ? Outcome.REJECTED : null;
  }

  @Override
  public boolean waitsIn(StackTraceElement frame) {
    return false;
  }

  /** HTTP/2 and HTTP/3 take each connection once, and run all their streams over it. */
  @Override
  public boolean isKeeper(String className) {
    return className.startsWith("reactor.netty.http.client.Http2")
        || className.startsWith("reactor.netty.http.client.Http3");
  }
}
