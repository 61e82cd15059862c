package dev.holdup.cli.jvm;

/** The exit codes. Scripts rely on the numbers. */
public enum ExitCode {
  OK(0, "Done, or there was nothing to change"),
  FAILED(1, "Refused or failed; the message says why"),
  USAGE(2, "A bad argument or option"),
  NO_TARGET(3, "The target is not exactly one JVM"),
  NOT_ATTACHED(4, "Holdup is not running in the target"),
  FINDING(5, "Something matches --fail-on");

  public final int code;
  public final String meaning;

  ExitCode(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }
}
