package dev.holdup.scan.graph;

import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.List;
import java.util.Map;

/**
 * Who waits for whom in one round. Findings, stalls, blame, the profile and the gauges are all
 * queries over it. The threads were not stopped to make it, so a conclusion that needs several of
 * its parts to be true at once must be drawn from two rounds.
 *
 * @param contended the locks and limits that have waiters
 * @param followed what was found by following the threads that are in somebody's way. A thread that
 *     waits here may also be a waiter of a lock, and this wait then takes the place of that one
 * @param holders every known hold, waited for or not
 * @param wanted the holds during which another thread has queued or been refused
 * @param limits the readings of the semaphores and pools in which a detector could find something
 * @param collected the last readings of the semaphores that were collected with permits out
 * @param permits the gauges of all limits, by name
 * @param backlogs the queues of the executors, by name
 * @param abandoned the locks that were found, since the last round, to have outlived their holders
 * @param loopBlocks where event loops have been blocked since the last round
 * @param blockedLoops since when a loop has been blocked, for each group in which one still is
 * @param quiet whether no task is queued, no event loop is blocked, and no thread waits for
 *     anything but a signal
 */
public record WaitGraph(
    long now,
    List<Resource> contended,
    List<Resource> followed,
    List<Holder> holders,
    List<Holder> wanted,
    List<LimitReading> limits,
    List<LimitReading> collected,
    Map<LockStats, PermitCounts> permits,
    Map<LockStats, Backlog> backlogs,
    List<Holder> abandoned,
    List<LoopBlock> loopBlocks,
    Map<LockStats, Long> blockedLoops,
    boolean quiet) {}
