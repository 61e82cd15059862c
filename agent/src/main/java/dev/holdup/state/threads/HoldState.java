package dev.holdup.state.threads;

/** How a hold stands, which decides what it proves. */
public enum HoldState {
  /** A lock or a monitor, which only the thread that took it can release. */
  LOCKED,
  /** The method that took the permit is still running, and has a release of its own. */
  IN_CALL,
  /** That method has returned with the permit still out. */
  RETURNED,
  /** That method has thrown with the permit still out. */
  THREW,
  /** Any code on any thread may release it: the method that took it has no release of its own. */
  HANDED_ON,
  /** A pool has lent an object, whose return will be known for what it is. */
  LENT,
  /** The same, and the object is known to have a request under way. */
  IN_USE,
  /** It was lent, and the application can no longer reach that object. */
  LOST,
  /**
   * The thread took nothing. Others wait for its task, its call, its end or its class initialiser.
   */
  AT_WORK,
  /** Only the thread's stack suggests that it has something from before an attach. */
  GUESSED;

  /** Whether a release will show that this very hold has ended. */
  public boolean hasIdentity() {
    return this == LENT || this == IN_USE || this == LOST;
  }
}
