package dev.holdup.state;

/** A lock's hold that no hook recorded. It counts from when the watchdog found it. */
public final class FoundHold extends Hold {
  public FoundHold(Start start) {
    super(start);
    resume(start.stamp());
  }
}
