package dev.holdup.record.permits;

/** Hears of holds as they end. It is called under a semaphore's monitor. */
public interface HoldListener {
  /** So many of the acquisitions that the hold stands for ended at this time. */
  void ended(PermitHold hold, long calls, long time);
}
