package dev.holdup.base.model;

import java.util.Set;

/**
 * The faults that Holdup reports. Each constant has all that the log, the commands and the page
 * need in order to show a finding of its type.
 */
@SuppressWarnings("ImmutableEnumChecker") // The set of traits is unmodifiable.
public enum FindingType implements OpenEnum<FindingType> {
  UNMATCHED_RELEASE(4, "Unmatched release", "A release had no acquire", Trait.PAST_EVENT),
  PERMIT_LEAK(3, "Permit leak", "Permits were out for too long", Trait.CANDIDATES_ARE_ACQUIRES),
  LOCK_LEAK(2, "Lock never unlocked", "A thread ended without unlocking"),
  LONG_HOLD(
      5,
      "Long hold",
      "The lock was held for long while others wanted it",
      Trait.STACKS_ARE_WAITERS),
  DEADLOCK(1, "Deadlock", "Threads waited for each other", Trait.CYCLE),
  EVENT_LOOP_BLOCKED(6, "Blocked event loop", "An event loop was blocked"),
  LOCK_ORDER(7, "Opposite lock orders", "Locks were taken in opposite orders", Trait.RISK_ONLY);

  /** The ways in which a type is treated differently from the rest. */
  public enum Trait implements Labelled {
    /** It reports something that happened, so the latest stack replaces an equally good one. */
    PAST_EVENT,
    /** Nothing is wrong yet. Its lock gets no extra stacks, and it may be dropped while active. */
    RISK_ONLY,
    /** Its candidates are acquires. Without this they are releases. */
    CANDIDATES_ARE_ACQUIRES,
    /** Its stacks are those of threads that wait for the lock, shown after the holder's own. */
    STACKS_ARE_WAITERS,
    /** Its threads, locks and stacks correspond by index, and form a cycle of waits. */
    CYCLE
  }

  /** Its place on the page, where 1 is the worst and comes first. */
  public final int rank;

  /** The heading of its card on the page. */
  public final String title;

  /** What the page says of a finding that is no longer active. */
  public final String pastTense;

  public final Set<Trait> traits;

  FindingType(int rank, String title, String pastTense, Trait... traits) {
    this.rank = rank;
    this.title = title;
    this.pastTense = pastTense;
    this.traits = Set.of(traits);
  }
}
