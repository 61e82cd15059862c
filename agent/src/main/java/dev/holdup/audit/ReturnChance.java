package dev.holdup.audit;

/** Whether something that a test still holds after its grace period may yet be released. */
enum ReturnChance {
  /** None of the test's work is left that could give it back. */
  NONE,
  /** The test has unfinished work but no release in sight, or only a callback that releases. */
  BUSY,
  /** The method that acquired, or work begun after it, is still running and has a release ahead. */
  RETURNING
}
