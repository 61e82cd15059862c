package dev.holdup.hooks;

/**
 * Stands for one running call of a method that both acquires and releases permits. The method keeps
 * it in a local, so a release that brings the same token is known to be in the same call as the
 * acquire. Only that call's thread uses it.
 */
public class CallToken {
  /** The value of {@link #held} for a call that is known to give its permits to other code. */
  public static final int HANDS_ON = -1;

  /** How many of the call's acquisitions are not over. */
  public int held;

  /** Whether this token is a shared {@link Slot}, which the call must give back. */
  public final boolean shared;

  /** Whether the same running call has asked for permits before, as a loop that retries does. */
  public boolean again;

  public CallToken() {
    this(false);
  }

  CallToken(boolean shared) {
    this.shared = shared;
  }
}
