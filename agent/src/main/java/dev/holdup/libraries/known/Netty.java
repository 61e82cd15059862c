package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Netty's event loops. */
public final class Netty {
  private Netty() {}

  public static Library library() {
    return new Library();
  }
}
