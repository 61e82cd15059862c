package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Vert.x's ordered queues. */
public final class Vertx {
  private Vertx() {}

  public static Library library() {
    return new Library();
  }
}
