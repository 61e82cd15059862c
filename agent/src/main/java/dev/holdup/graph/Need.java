package dev.holdup.graph;

/** What a look at another thread is for, which decides who goes without when looks are scarce. */
public enum Need {
  /** A detail of a span or a finding. */
  DETAIL,
  /** Where an executor's threads are, or who has called a library that holds a lock. */
  SAMPLE,
  /** The line at which a thread waits. */
  WAITER,
  /** A call path for the profile, or a waiter's for a stall. */
  PROFILE,
  /** A fresher sight of the threads that hold a stall up. */
  STALL,
  /** A lock's name, or its holder's place. */
  NAME,
  /** A finding, which busy locks must not starve. */
  EVIDENCE,
  /** A stall's root that has not been seen lately. It has first call. */
  ROOT
}
