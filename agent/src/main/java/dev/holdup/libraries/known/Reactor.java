package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.DISPATCHER;
import static dev.holdup.libraries.Library.Trait.KEEPER;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.TIMER;
import static dev.holdup.libraries.adapter.Probe.Position.ENTRY;
import static dev.holdup.libraries.adapter.Probe.Purpose.APPLY;
import static dev.holdup.libraries.adapter.Probe.Purpose.ASSEMBLE;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BIND;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.FAIL;
import static dev.holdup.libraries.adapter.Probe.Purpose.GRANT;
import static dev.holdup.libraries.adapter.Probe.Purpose.OFFER;
import static dev.holdup.libraries.adapter.Probe.Purpose.OWN;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.Assembler;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolOwner;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reactor Pool, and so R2DBC's and Reactor Netty's. The item is the reference that it lends. */
public final class Reactor extends PoolAdapter {
  static final String OPERATORS = "reactor.core.publisher.";
  private static final String CLIENT = "reactor.netty.http.client.HttpClientFinalizer";
  private static final String BORROWER = "AbstractPool$Borrower";
  private static final String TIMEOUT = "reactor.core.publisher.FluxTimeout$TimeoutMainSubscriber";
  private static final int MOST_FRAMES = 256;
  private static final int ACQUIRED = 1;

  private final Member pool = new Member("pool");
  private final Member state = new Member("state");
  private final Member poolConfig = new Member("poolConfig");
  private final Member allocationStrategy = new Member("allocationStrategy");
  private final Member max = new Member("max", "maxConnections");
  private final Member delegate = new Member("delegate");
  private final Member acquired = new Member("acquired");
  private final Member idleResources = new Member("idleResources");
  private final Member poolable = new Member("poolable");
  private final Member channel = new Member("channel");
  private final Member attributes = new Member("attributes");
  private final Member responseState = new Member("responseState");
  private final Member inbound = new Member("inbound");
  private final Member receiver = new Member("receiver");
  private final Member client = new Member("client");
  private final Member messageSubscriber = new Member("messageSubscriber");
  private final Member conversations = new Member("conversations");
  private final Member producerIndex = new Member("producerIndex");
  private final Member consumerIndex = new Member("consumerIndex");
  private final Peer peer;

  public static Library library() {
    return new Library(
            new Reactor("Reactor Pool", "reactor.pool.", Peer.DATABASE),
            new Reactor(
                "Reactor Netty's pool", "reactor.netty.internal.shaded.reactor.pool.", Peer.HTTP),
            new Assembler(
                "The callers of Reactor Netty's client",
                Peer.HTTP,
                CLIENT,
                ASSEMBLE.in(CLIENT, "response", "responseSingle")),
            new Assembler(
                "The callers of R2DBC's pools",
                Peer.DATABASE,
                "io.r2dbc.",
                OFFER.in("io.r2dbc.pool.ConnectionPool", "create"),
                APPLY.in(OPERATORS + "MonoFlatMap", "<init>"),
                APPLY.in(OPERATORS + "MonoFlatMapMany", "<init>"),
                APPLY.in(OPERATORS + "MonoUsingWhen", "<init>"),
                APPLY.in(OPERATORS + "FluxUsingWhen", "<init>")),
            new PoolOwner(
                    "The name of Reactor Netty's pools",
                    "reactor-netty:",
                    OWN.in("reactor.netty.resources.DefaultPooledConnectionProvider", "createPool"))
                .keeping("reactor.netty.resources.PooledConnectionProvider", "channelPools"),
            new PoolOwner(
                "The name of R2DBC's pools",
                "r2dbc:",
                OWN.in("io.r2dbc.pool.ConnectionPool", "createConnectionPool").given(0)))
        .with(DISPATCHER, "reactor.")
        .with(POOL_CLIENT, "io.r2dbc.")
        // HTTP/2 and HTTP/3 take each connection once, and run all their streams over it.
        .with(KEEPER, "reactor.netty.http.client.Http2", "reactor.netty.http.client.Http3")
        .with(TIMER, "reactor.core.scheduler.Periodic")
        .clientOf(Peer.DATABASE, "io.r2dbc.")
        .clientOf(Peer.HTTP, "reactor.netty.http.client.");
  }

  /**
   * Creates the adapter for one copy of Reactor Pool.
   *
   * @param in its package, which differs in Reactor Netty's shaded copy
   * @param peer what that copy's connections lead to
   */
  Reactor(String title, String in, Peer peer) {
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
        FAIL.in(in + BORROWER, "cancel"),
        RETURN.in(
            in + "AbstractPool$AbstractPooledRef",
            "markReleased",
            "markInvalidate",
            "markSoftInvalidate",
            "markDestroy"));
    note(Quirk.NEVER_PARKS);
    this.peer = peer;
  }

  @Override
  public @Nullable Usage read(Object pool) {
    Object strategy = allocationStrategy.ifPresent(poolConfig.of(pool));
    boolean disposed =
        idleResources.isIn(pool)
            ? idleResources.orNull(pool) == null
            : Member.ask(pool, "isDisposed");
    return disposed ? null : Usage.of(limit(strategy), acquired.number(pool));
  }

  /** The strategy's limit. A custom strategy counts as unlimited, since its code is never run. */
  private long limit(@Nullable Object strategy) {
    if (strategy == null || !strategy.getClass().getName().startsWith("reactor.")) {
      return Usage.UNLIMITED;
    }
    return max.isNumberIn(strategy) ? max.number(strategy) : limit(delegate.ifPresent(strategy));
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.purpose() == ATTEMPT && self != null ? pool.of(self) : self;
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
  public Terms terms() {
    return peer == Peer.DATABASE ? Terms.DATABASE_CONNECTION : Terms.CLIENT_CONNECTION;
  }

  @Override
  public Peer pipelinesPeer() {
    return peer;
  }

  @Override
  public boolean isInUse(Object reference) {
    return awaits(reference) != null || isBeingSetUp(reference);
  }

  /**
   * Reactor Netty gives a channel its operations before the application hears of it. Until then
   * nobody could have given it back.
   */
  private boolean isBeingSetUp(Object reference) {
    Object connection = poolable.ifPresent(reference);
    Object netty = connection == null ? null : channel.ifPresent(connection);
    return netty != null
        && attributes.ifPresent(netty) instanceof AtomicReference<?>[] all
        && Stream.of(all).allMatch(attribute -> attribute == null || !hasInbound(attribute.get()));
  }

  private boolean hasInbound(@Nullable Object operations) {
    return operations != null && inbound.isIn(operations);
  }

  @Override
  public @Nullable Peer awaits(Object reference) {
    Object connection = poolable.ifPresent(reference);
    if (connection == null) {
      return null;
    }
    return hasExchange(connection) ? Peer.HTTP : hasStatement(connection) ? Peer.DATABASE : null;
  }

  /**
   * PostgreSQL's driver queues a conversation for each statement, until the server has answered.
   */
  private boolean hasStatement(Object connection) {
    Object driver = client.ifPresent(connection);
    Object reader = driver == null ? null : messageSubscriber.ifPresent(driver);
    Object queue = reader == null ? null : conversations.ifPresent(reader);
    return queue != null
        && consumerIndex.isNumberIn(queue)
        && producerIndex.isNumberIn(queue)
        && producerIndex.number(queue) > consumerIndex.number(queue);
  }

  /** Reactor Netty keeps a connection's HTTP exchange among the attributes of its channel. */
  private boolean hasExchange(Object connection) {
    Object netty = channel.ifPresent(connection);
    if (netty != null && attributes.ifPresent(netty) instanceof AtomicReference<?>[] all) {
      for (AtomicReference<?> attribute : all) {
        Object exchange = attribute == null ? null : attribute.get();
        if (exchange != null && responseState.isIn(exchange)) {
          Object body = inbound.ifPresent(exchange);
          return responseState.ifPresent(exchange) == null
              || (body != null && receiver.ifPresent(body) != null);
        }
      }
    }
    return false;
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

  /**
   * R2DBC's {@code maxAcquireTime} is Reactor's {@code timeout} operator, which cancels the request
   * before it makes its exception. Only the stack tells that from any other cancellation.
   */
  @Override
  public Outcome cancellation() {
    boolean timedOut =
        StackWalker.getInstance()
            .walk(frames -> frames.limit(MOST_FRAMES).anyMatch(Reactor::isTimingOut));
    return timedOut ? Outcome.TIMEOUT : Outcome.INTERRUPTED;
  }

  private static boolean isTimingOut(StackWalker.StackFrame frame) {
    return frame.getClassName().equals(TIMEOUT) && frame.getMethodName().equals("handleTimeout");
  }
}
