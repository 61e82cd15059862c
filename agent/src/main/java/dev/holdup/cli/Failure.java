package dev.holdup.cli;

/** Ends a command. The message names the cause and the fix. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  private final ExitCode exit;

  Failure(ExitCode exit, String message) {
    super(message);
    this.exit = exit;
  }

  Failure(String message) {
    this(ExitCode.FAILED, message);
  }

  ExitCode exit() {
    return exit;
  }
}
