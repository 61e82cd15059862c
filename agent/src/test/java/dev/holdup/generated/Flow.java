package dev.holdup.generated;

/** Where one path's permits go between the acquire and the release. */
public enum Flow {
  SAME_CALL,
  /** A call that holds a permit calls another method that takes one. */
  NESTED,
  RECURSIVE,
  /** Each call runs in a thread of its own. */
  OWN_THREAD,
  /** The caller takes, and a new thread returns. */
  NEW_THREAD,
  POOL,
  /** Tasks wait, and are finished in the program's order. */
  QUEUE,
  CALLER_RUNS,
  FUTURE,
  /** A future calls {@code sem::release} with no frame of the program below it. */
  BARE_REFERENCE,
  /** A later task of the same thread returns. */
  EVENT_LOOP,
  /** A call's completion starts the next call. */
  CHAIN,
  /** One thread keeps a few permits, and returns one for each that it takes. */
  WINDOW,
  /** One thread takes the next permit before it returns the last. */
  HANDOVER,
  EXECUTE_RUNNABLE,
  DECORATED_STAGE,
  MONO_USING,
  DO_FINALLY;

  /** How many acquisitions a thread may hold while it waits for another. */
  int heldWhileWaiting() {
    return switch (this) {
      case NESTED, HANDOVER -> 1;
      case RECURSIVE -> 2;
      case WINDOW -> 3;
      default -> 0;
    };
  }

  /** Whether this flow can be written with these, and is then free of deadlock. */
  boolean allows(Gate gate, Take take, Weights weights) {
    return switch (this) {
      case EXECUTE_RUNNABLE, DECORATED_STAGE -> gate == Gate.BULKHEAD;
      case BARE_REFERENCE -> gate == Gate.REFERENCE && weights == Weights.ONE;
      case EVENT_LOOP, CHAIN -> take.prompt();
      default -> true;
    };
  }

  /** Whether the fault can be planted in this flow, on a line that a stack can show. */
  boolean allows(Fault fault) {
    return switch (fault) {
      case NONE -> true;
      case EXCEPTION -> !slides() && this != EXECUTE_RUNNABLE && this != DECORATED_STAGE;
      case EARLY_RETURN ->
          this != EXECUTE_RUNNABLE && this != DECORATED_STAGE && this != MONO_USING;
      case DROPPED_CALLBACK -> handsOff();
      case THREAD_ENDS ->
          this == SAME_CALL || this == NESTED || this == OWN_THREAD || this == NEW_THREAD;
      case NEVER_CLOSED -> releasesInOwnCode();
      case RELEASED_TWICE -> releasesInOwnCode() || this == EXECUTE_RUNNABLE;
      case RELEASED_AFTER_REFUSAL ->
          heldWhileWaiting() == 0 && this != EXECUTE_RUNNABLE && this != DECORATED_STAGE;
      case TWO_CALLBACKS -> handsOff() && this != BARE_REFERENCE;
    };
  }

  /** Whether the release follows the work in a block of the program, and not in a library. */
  boolean releasesInOwnCode() {
    return switch (this) {
      case BARE_REFERENCE, EXECUTE_RUNNABLE, DECORATED_STAGE, MONO_USING, DO_FINALLY -> false;
      default -> true;
    };
  }

  boolean slides() {
    return this == WINDOW || this == HANDOVER;
  }

  private boolean handsOff() {
    return switch (this) {
      case SAME_CALL, NESTED, RECURSIVE, OWN_THREAD, WINDOW, HANDOVER, EXECUTE_RUNNABLE -> false;
      default -> true;
    };
  }
}
