package dev.holdup.observe;

/** What a look at another thread is for, which decides who goes without when looks are scarce. */
public enum Need {
  /** A line in a listing or a span. */
  DETAIL,
  /** Where an executor's threads are. */
  SAMPLE,
  /** A call path for the profile, or a waiter's for a stall. */
  PROFILE,
  /** The threads that hold a stall up. */
  STALL,
  /** A lock's name, or its holder's place. */
  NAME,
  /** A finding, which busy locks must not starve. */
  EVIDENCE
}
