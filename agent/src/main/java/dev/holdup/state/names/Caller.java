package dev.holdup.state.names;

/**
 * The frame that has called a lock. For a method reference, it is the one that invoked that.
 *
 * @param bci the bytecode index of the call, or -1
 */
public record Caller(Whose whose, Class<?> type, StackTraceElement frame, int bci) {
  /** Whose code it is. */
  public enum Whose {
    WATCHED,
    JDK,
    UNWATCHED
  }
}
