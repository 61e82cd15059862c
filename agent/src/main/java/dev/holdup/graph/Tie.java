package dev.holdup.graph;

/** How firmly a wait depends on the threads in its way. The firmest is first. */
public enum Tie {
  /** Only they can end it. */
  FIRM,
  /** A timeout, or something else from outside, could end it too. */
  LOOSE,
  /** They are older than the agent, and only their stacks suggest that they are in its way. */
  GUESSED;

  public Tie weakest(Tie other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
