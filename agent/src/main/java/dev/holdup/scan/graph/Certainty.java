package dev.holdup.scan.graph;

/** How firmly a wait depends on the threads in its way. The firmest is first. */
public enum Certainty {
  /** Only they can end it. */
  FIRM,
  /** Only they can end it, if a callback that has the future is the one to complete it. */
  LIKELY,
  /** A timeout, or something else from outside, could end it too. */
  LOOSE,
  /** Only their stacks suggest that they are in its way, as when they are older than the agent. */
  GUESSED;

  public Certainty weakest(Certainty other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
