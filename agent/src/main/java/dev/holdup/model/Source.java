package dev.holdup.model;

/** What exporters read. Each call waits for the watchdog. */
public interface Source {
  Snapshot snapshot();

  /** Since the start. */
  Profile profile(Profile.View view);
}
