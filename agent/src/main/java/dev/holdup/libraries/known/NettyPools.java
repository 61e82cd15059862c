package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Position.CALL;
import static dev.holdup.libraries.adapter.Probe.Position.ENTRY;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BIND;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.FAIL;
import static dev.holdup.libraries.adapter.Probe.Purpose.GRANT;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Netty's {@code FixedChannelPool}, and the AWS SDK's copy. The item is the channel. An attempt
 * begins on the caller's thread, and its promise carries it to the event loop that lends.
 */
public class NettyPools extends PoolAdapter {
  private static final String FIXED = "io.netty.channel.pool.FixedChannelPool";
  private static final String PROMISE = "(Lio/netty/util/concurrent/Promise;";
  private static final String FULL = "Too many outstanding acquire operations";

  final Member closed = new Member("closed");
  final Member acquired = new Member("acquiredChannelCount");
  private final Member maxConnections = new Member("maxConnections");
  private final Member originalPromise = new Member("originalPromise");
  private final HttpChannels channels = new HttpChannels();

  public static Library library() {
    return new Library(
            new NettyPools("Netty's FixedChannelPool", "io.netty.channel.pool.", FIXED, FIXED),
            new Aws())
        .with(POOL_CLIENT, "io.netty.channel.pool.", "software.amazon.awssdk.");
  }

  /**
   * Creates the adapter for one copy of the pool.
   *
   * @param front the class that is given a promise on the caller's thread
   * @param fixed the class that queues that promise, and completes it
   */
  private NettyPools(String title, String own, String front, String fixed) {
    super(
        title,
        List.of(own),
        CREATE.in(front, "<init>"),
        ATTEMPT.in(front, "acquire").taking(PROMISE),
        BIND.in(front, "acquire").taking(PROMISE).given(0).at(ENTRY),
        QUEUE.in(fixed, "acquire0").given(0).before("offer("),
        failing(FAIL.in(fixed, "acquire0", "tooManyOutstanding").given(0)),
        failing(FAIL.in(fixed + "$AcquireListener", "operationComplete")),
        GRANT
            .in(fixed + "$AcquireListener", "operationComplete")
            .at(CALL)
            .before("setSuccess(", "trySuccess("),
        RETURN.in(fixed, "release").given(0));
    note(Quirk.NEVER_PARKS, Quirk.QUEUES_LATER, Quirk.LENDS_TO_REQUESTS);
  }

  private static Probe failing(Probe probe) {
    return probe.at(CALL).before("setFailure(", "tryFailure(");
  }

  @Override
  public Terms terms() {
    return Terms.CLIENT_CONNECTION;
  }

  @Override
  public @Nullable Usage read(Object pool) {
    return closed.number(pool) != 0
        ? null
        : Usage.of(maxConnections.number(pool), acquired.number(pool));
  }

  @Override
  public final @Nullable Object request(
      Probe probe, @Nullable Object self, @Nullable Object argument, @Nullable Object passed) {
    return argument != null || self == null ? argument : originalPromise.ifPresent(self);
  }

  @Override
  public final boolean isPending(@Nullable Object result) {
    return true;
  }

  @Override
  protected final boolean meansExhausted(Throwable thrown) {
    return super.meansExhausted(thrown)
        || (thrown.getClass() == IllegalStateException.class && FULL.equals(thrown.getMessage()));
  }

  @Override
  public final boolean isInUse(Object channel) {
    return channels.awaitsResponse(channel);
  }

  @Override
  public final long progress(Object channel) {
    return channels.progress(channel);
  }

  /**
   * The SDK makes its copy of the pool on an event loop, once the first connection has shown which
   * protocol the server speaks. So the object in front of that one stands for the pool.
   */
  private static final class Aws extends NettyPools {
    private static final String INTERNAL = "software.amazon.awssdk.http.nio.netty.internal.";
    private static final int MOST_WRAPPERS = 8;

    private final Member maxConcurrency = new Member("maxConcurrency");
    private final Member protocolImpl = new Member("protocolImpl");
    private final Member inner = new Member("delegatePool", "handler");
    private final Member endpoint = new Member("poolKey", "remoteAddress");

    Aws() {
      super(
          "The AWS SDK's Netty pool",
          INTERNAL,
          INTERNAL + "http2.HttpOrHttp2ChannelPool",
          INTERNAL + "utils.BetterFixedChannelPool");
    }

    @Override
    public @Nullable Usage read(Object pool) {
      Object fixed = protocolImpl.orNull(pool);
      return closed.number(pool) != 0
          ? null
          : Usage.of(maxConcurrency.number(pool), fixed == null ? 0 : acquired.number(fixed));
    }

    /** A client has no name, and a pool for each endpoint. */
    @Override
    public @Nullable String name(Object pool) {
      Object part = pool;
      for (int i = 0; part != null && i < MOST_WRAPPERS; i++) {
        if (endpoint.ifPresent(part) instanceof URI uri && uri.getHost() != null) {
          return "aws:" + withoutBucket(uri.getHost());
        }
        part = inner.ifPresent(part);
      }
      return null;
    }

    /** Each of S3's buckets has a host of its own, and there may be any number of them. */
    private static String withoutBucket(String host) {
      return host.substring(Math.max(host.lastIndexOf(".s3."), host.lastIndexOf(".s3-")) + 1);
    }
  }
}
