package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Netty's FixedChannelPool, and the AWS SDK's copy. */
public final class NettyPools {
  private NettyPools() {}

  public static Library library() {
    return new Library();
  }
}
