package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Druid. */
public final class Druid {
  private Druid() {}

  public static Library library() {
    return new Library();
  }
}
