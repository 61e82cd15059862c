package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Agroal. */
public final class Agroal {
  private Agroal() {}

  public static Library library() {
    return new Library();
  }
}
