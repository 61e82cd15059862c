package dev.holdup.base.budget;

/**
 * Every limit on how often the agent does something costly: so many a second, after a burst. A
 * stack takes some microseconds of the thread that asks for it. {@code RateTest} adds them up.
 */
public enum Rate {
  // Stacks that application threads take of themselves, for each name or place.
  /** Where only a stack shows the line to fix: every call, up to the rate where sampling starts. */
  NEEDED_STACKS_OF_A_NAME(1100, 2000),
  NEEDED_STACKS_OF_A_HOT_NAME(50, 100),
  OTHER_STACKS_OF_A_NAME(20, 200),
  /** So that a rare place is not starved by the others of its name. */
  STACKS_OF_A_PLACE(2, 100),
  /** The callers that a name refuses, which say who suffers in an incident. */
  REFUSED_STACKS_OF_A_NAME(10, 50),
  /** Comparisons of an acquire's stack with a release's. */
  COMPARISONS_OF_A_NAME(20, 200),

  // Stacks that application threads take of themselves, in the whole JVM.
  STACKS_OF_RARE_BORROWERS(500, 1000),
  STACKS_OF_ASSEMBLIES(300, 2000),
  STACKS_OF_NESTINGS(100, 1000),
  STACKS_OF_WAITERS(25, 1000),
  STACKS_FOR_THE_PROFILE(50, 100),
  STACKS_OF_REFUSED_CALLERS(50, 200),

  // Walks up the stack, in the whole JVM, to the caller of something that no site has announced.
  WALKS_FOR_SEMAPHORES(2000, 4000),
  WALKS_FOR_POOLS(1700, 4000),
  WALKS_FOR_STAMPED_VIEWS(1100, 2000),
  WALKS_FOR_CONTENDED_LOCKS(100, 1000),
  WALKS_FOR_NEW_LOCKS(10, 300),

  /** For a name's waits, and again for its holds. */
  SPANS_OF_A_NAME(10, 50),
  SPANS(100, 500),
  /** Apart from the others, since the waits in an incident use those up. */
  SPANS_OF_INCIDENTS(1, 50);

  final int perSecond;
  final int burst;

  Rate(int perSecond, int burst) {
    this.perSecond = perSecond;
    this.burst = burst;
  }

  public RateLimit limit() {
    return new RateLimit(perSecond, burst);
  }
}
