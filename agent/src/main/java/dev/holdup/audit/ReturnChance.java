package dev.holdup.audit;

/** What may yet become of something that a test has out after its grace. */
enum ReturnChance {
  /** None of the test's work is left that could give it back. */
  NONE,
  /** It has work left with no such call in sight, or such a callback with no work in sight. */
  BUSY,
  /** The call that took it, or work that was begun afterwards, goes on and has such a call. */
  RETURNING
}
