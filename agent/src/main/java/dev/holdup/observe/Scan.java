package dev.holdup.observe;

import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitCounts;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import java.util.List;
import java.util.Map;

/**
 * Who waits and who holds. The threads were not stopped for it, so a conclusion that needs several
 * of its parts to be true at once must be drawn twice.
 *
 * @param holders every known hold, waited for or not
 * @param wanted the holds during which another thread has queued or been refused: lately, for a
 *     limit's, and only queued, for those of threads that have ended
 * @param limits the readings of those limits in which a detector could find something
 * @param collected the last readings of the semaphores that were collected with permits out
 * @param permits the gauges of all limits, by name
 * @param backlogs the queues of the executors, by name
 * @param abandoned the locks that were found, since the last scan, to have outlived their holders
 */
public record Scan(
    long now,
    List<ContendedLock> contended,
    List<Holder> holders,
    List<Holder> wanted,
    List<LimitReading> limits,
    List<LimitReading> collected,
    Map<LockStats, PermitCounts> permits,
    Map<LockStats, Backlog> backlogs,
    List<BusyExecutor> executors,
    List<Holder> abandoned) {

  /** Whether no task is queued, and no thread waits for anything but a signal. */
  public boolean isQuiet() {
    for (ContendedLock lock : contended) {
      if (!lock.isSignal()) {
        return false;
      }
    }
    for (BusyExecutor executor : executors) {
      if (executor.load().queued() > 0) {
        return false;
      }
    }
    return true;
  }
}
