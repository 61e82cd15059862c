package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** OkHttp's dispatcher. */
public final class OkHttp {
  private OkHttp() {}

  public static Library library() {
    return new Library();
  }
}
