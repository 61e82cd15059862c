package dev.holdup.base.model;

/** How an attempt to take a lock ended. */
public enum Outcome implements Labelled {
  ACQUIRED,
  TIMEOUT,
  REJECTED,
  INTERRUPTED
}
