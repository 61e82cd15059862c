package dev.holdup.state.site;

/** Whether a site's code has hooks, and whether that can change. */
public enum Hooking {
  /** Nothing changes it: it always has hooks, or it cannot have any. */
  FIXED,
  /** A monitor, or a lock that its method is sure to unlock, which has hooks for now. */
  HOOKED,
  /** The same, in its own bytes for now. */
  UNCHANGED,
  /** It stands for the monitors of a class that is unchanged, and has not been read yet. */
  UNREAD,
  /** The same once the class's file has turned out to be missing. Only the JVM has its bytes. */
  UNREADABLE
}
