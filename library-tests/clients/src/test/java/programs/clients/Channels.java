package programs.clients;

import static programs.Stage.reach;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.pool.AbstractChannelPoolHandler;
import io.netty.channel.pool.ChannelHealthChecker;
import io.netty.channel.pool.FixedChannelPool;
import io.netty.channel.socket.nio.NioSocketChannel;

/** Uses a {@code FixedChannelPool} of two with room for three waiters, and leaks one channel. */
public final class Channels {
  private final FixedChannelPool pool;

  private Channels(Upstream upstream) {
    Bootstrap bootstrap =
        new Bootstrap()
            .group(new NioEventLoopGroup(1))
            .channel(NioSocketChannel.class)
            .remoteAddress(upstream.address());
    pool =
        new FixedChannelPool(
            bootstrap,
            new AbstractChannelPoolHandler() {
              @Override
              public void channelCreated(Channel channel) {}
            },
            ChannelHealthChecker.ACTIVE,
            FixedChannelPool.AcquireTimeoutAction.FAIL,
            3000,
            2,
            Askers.QUEUE);
  }

  public static void main(String[] args) throws Exception {
    new Channels(new Upstream()).run();
  }

  private void run() throws InterruptedException {
    for (int i = 0; i < 20; i++) {
      pool.release(pool.acquire().sync().getNow()).sync();
    }
    reach("loaded", 2);
    hold();
    reach("drained");
    forget();
    reach("leaked");
  }

  private void hold() throws InterruptedException {
    Channel one = pool.acquire().sync().getNow();
    Channel other = pool.acquire().sync().getNow();
    try {
      Askers.crowd(() -> pool.acquire().sync(), pool.acquiredChannelCount());
    } finally {
      pool.release(one).sync();
      pool.release(other).sync();
    }
  }

  private void forget() throws InterruptedException {
    pool.acquire().sync();
  }
}
