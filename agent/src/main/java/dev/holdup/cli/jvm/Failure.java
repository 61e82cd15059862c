package dev.holdup.cli.jvm;

/** Ends a command. The message names the cause and the fix. */
public final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  private final ExitCode exit;

  public Failure(ExitCode exit, String message) {
    super(message);
    this.exit = exit;
  }

  public Failure(String message) {
    this(ExitCode.FAILED, message);
  }

  public ExitCode exit() {
    return exit;
  }
}
