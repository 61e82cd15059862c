package dev.holdup.audit;

/** What may yet become of something that a test has out after its grace. */
enum Prospect {
  /** None of the test's work is left that could give it back. */
  NONE,
  /** Some of its work goes on, in which no call is seen that would. */
  BUSY,
  /** The call that took it, or work that was begun afterwards, goes on and has such a call. */
  RETURNING
}
