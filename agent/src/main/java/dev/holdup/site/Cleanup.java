package dev.holdup.site;

/** Whether a running method is going to close or return something, as its class file shows. */
public enum Cleanup {
  NONE,
  /** It has such a call further down. */
  LATER,
  /** It stands inside a {@code try} that began after the borrow, and whose handler has one. */
  ALWAYS
}
