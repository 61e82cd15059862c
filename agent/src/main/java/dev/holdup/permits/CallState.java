package dev.holdup.permits;

/** How the call that took a permit stands. In any state but the first, the permit is handed on. */
public enum CallState {
  RUNNING,
  /** It ended normally with the permit still out, although it has a release of its own. */
  RETURNED,
  /** It ended by an exception, with the permit still out. */
  THREW,
  /** Its method has no release, or it gives its permits to other code. */
  DELEGATES,
  /** A pool has lent an object, whose return will be known for what it is. */
  LENT,
  /** The same, and the object is known to have a request under way. */
  IN_USE,
  /** It was lent, and the application can no longer reach that object. */
  LOST;

  public boolean hasIdentity() {
    return this == LENT || this == IN_USE || this == LOST;
  }
}
