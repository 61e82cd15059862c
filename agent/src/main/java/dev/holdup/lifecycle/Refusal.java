package dev.holdup.lifecycle;

/** A reason not to start that was foreseen. The message is for the user, as it is. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }

  /**
   * The text for the user. An {@code IllegalStateException} is a failed self-test, and is worded
   * for them too.
   */
  static String explain(Throwable failure) {
    String message = failure.getMessage();
    boolean foreseen = failure instanceof Refusal || failure instanceof IllegalStateException;
    if (foreseen && message != null) {
      return message;
    }
    return failure.getCause() == null ? failure.toString() : failure + ": " + failure.getCause();
  }
}
