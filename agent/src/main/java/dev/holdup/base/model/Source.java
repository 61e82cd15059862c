package dev.holdup.base.model;

/** What exporters read. Each call waits for the watchdog. */
public interface Source {
  Snapshot snapshot();

  /** While nothing happens, it may be some seconds old. */
  default Snapshot recentSnapshot() {
    return snapshot();
  }

  /** Since the start. */
  Profile profile(Profile.View view);
}
