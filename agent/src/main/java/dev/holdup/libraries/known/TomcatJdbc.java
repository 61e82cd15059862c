package dev.holdup.libraries.known;

import dev.holdup.libraries.Library;

/** Tomcat's JDBC pool. */
public final class TomcatJdbc {
  private TomcatJdbc() {}

  public static Library library() {
    return new Library();
  }
}
