package dev.holdup.base.model;

import static dev.holdup.base.model.InReport.Presence.OPTIONAL;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stall that held callers up for {@code stall} or longer. It is kept after it has ended.
 *
 * <p>The components are the published fields of the report, and so are those of the nested records.
 *
 * @param id counts up from 1 for the life of the agent
 * @param ended null while it is open
 * @param seconds from its start to its end, or to now
 * @param stalledSeconds the same without the gaps of one that came and went
 * @param times how often it has begun. More than once if it came back soon after an end
 * @param refused the timeouts and rejections at its locks
 * @param waitSeconds the time that its threads and tasks waited, all together
 * @param lock the last lock or limit of its chain, which is the one that the root holds
 * @param root where the root is, as {@code Class.method}
 * @param message the stall's sentence and then the explanation
 * @param explanation the figures behind the cause, in words
 * @param affected those who waited most or were refused most come first
 * @param stall the chain at its worst
 */
public record Incident(
    long id,
    Instant started,
    @InReport(OPTIONAL) @Nullable Instant ended,
    double seconds,
    double stalledSeconds,
    int times,
    int peakWaiters,
    long refused,
    double waitSeconds,
    String lock,
    OpenEnum<Kind> kind,
    String root,
    String message,
    OpenEnum<Cause> cause,
    String explanation,
    List<Affected> affected,
    Stall stall) {

  /** Why the queue formed. */
  public enum Cause implements OpenEnum<Cause> {
    SLOWER_HOLDS,
    MORE_TRAFFIC,
    LOST_PERMITS,
    DEADLOCK,
    UNKNOWN
  }

  /** What has just happened to an incident. */
  public enum Change implements Labelled {
    BEGAN,
    /** Its damage or its explanation has moved on. */
    WORSENED,
    ENDED,
    /** It has come back soon after an end. */
    RESUMED,
    /** It has been over for so long that it can no longer resume. */
    CLOSED,
    /** The agent stops while it is open, at an exit or a detach. */
    CUT_SHORT
  }

  /**
   * One endpoint's share of the damage.
   *
   * @param site the callers' outermost application frame, as {@code Class.method}
   */
  public record Affected(String site, double waitSeconds, long refused) {}

  public boolean isOpen() {
    return ended == null;
  }
}
