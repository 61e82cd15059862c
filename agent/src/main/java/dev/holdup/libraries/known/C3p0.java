package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** c3p0. */
public final class C3p0 {
  private C3p0() {}

  public static Library library() {
    return new Library();
  }
}
