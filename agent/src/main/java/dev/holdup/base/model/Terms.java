package dev.holdup.base.model;

/** The words that messages use for one kind of resource, so that no connection is "a permit". */
public enum Terms {
  PERMIT("permit", "acquired", "release", "released", "Release it in a finally block."),
  DATABASE_CONNECTION(
      "connection",
      "borrowed",
      "close",
      "closed",
      "Close it on every path, as with try-with-resources."),
  /** A client's connection, which goes back to its pool when the response is closed or read. */
  CLIENT_CONNECTION(
      "connection",
      "borrowed",
      "return",
      "returned",
      "Close the response, or release the connection, on every path."),
  OBJECT(
      "object",
      "borrowed",
      "return",
      "returned",
      "Close or return it on every path, as with try-with-resources."),
  /** What a declared pool lends, which may be an object or only a place in a count. */
  ITEM("item", "borrowed", "return", "returned", "Return it in a finally block."),
  THREAD("thread", "taken", "free", "freed", "Give the task a timeout."),
  LOCK("hold", "acquired", "unlock", "unlocked", "Unlock it in a finally block.");

  /** What a caller gets one of. */
  public final String unit;

  public final String acquired;
  public final String release;
  public final String released;

  /** A sentence on how not to leak one. */
  public final String leakAdvice;

  Terms(String unit, String acquired, String release, String released, String leakAdvice) {
    this.unit = unit;
    this.acquired = acquired;
    this.release = release;
    this.released = released;
    this.leakAdvice = leakAdvice;
  }

  /** A pool's adapter may know better what that pool lends. */
  public static Terms of(Kind kind) {
    return switch (kind) {
      case SEMAPHORE -> PERMIT;
      case POOL -> OBJECT;
      case EXECUTOR -> THREAD;
      default -> LOCK;
    };
  }

  /** As in {@code 3 connections}. */
  public String counted(long count) {
    return Prose.counted(count, unit);
  }

  /** As in {@code a connection}. */
  public String one() {
    return (this == OBJECT || this == ITEM ? "an " : "a ") + unit;
  }
}
