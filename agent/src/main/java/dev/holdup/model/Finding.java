package dev.holdup.model;

import java.time.Instant;
import java.util.List;

/**
 * A fault and the line to fix. Frames read {@code com.acme.Client.call(Client.java:60)}, innermost
 * first.
 *
 * @param id stable for the life of the agent
 * @param everConfirmed whether it has been confirmed at any time, and not withdrawn since
 * @param count permits leaked, surplus permits, failed unlocks, or instances affected
 * @param site the frame to look at
 * @param siteMethod the site as {@code Class.method}, for labels
 * @param applicationFrames the application's innermost frame in each of the finding's stacks
 * @param silence a line for the config file that would silence the finding
 */
public record Finding(
    long id,
    FindingType type,
    String lock,
    Kind kind,
    boolean active,
    Confidence confidence,
    boolean everConfirmed,
    long count,
    String message,
    String site,
    String siteMethod,
    List<String> stack,
    List<String> applicationFrames,
    String silence,
    Instant firstSeen,
    Instant lastSeen,
    Evidence evidence) {

  /**
   * What only some types have; the rest is empty or zero.
   *
   * @param threads the holders, or the threads of a cycle
   * @param locks the locks of a cycle; in a deadlock thread i waits for lock i, which thread i + 1
   *     holds
   * @param links more about each lock of a deadlock
   * @param stacks one for each wait of a deadlock or each order of a lock order; the different ones
   *     of a long hold's waiters
   * @param candidates the acquires or releases that may be the guilty one, likeliest first
   * @param holderStack where the holder is now
   * @param holdCount how many times the holder has entered the lock
   */
  public record Evidence(
      List<String> threads,
      List<String> locks,
      List<Link> links,
      List<List<String>> stacks,
      List<Candidate> candidates,
      List<String> holderStack,
      int holdCount) {
    public static final Evidence NONE =
        new Evidence(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), 0);
  }

  /**
   * What one thread of a deadlock waits for.
   *
   * @param instance from one, if the cycle has several instances of that name; else zero
   */
  public record Link(Kind kind, int instance) {
    public String numbered(String lock) {
      return instance == 0 ? lock : lock + " #" + instance;
    }
  }

  /** One distinct stack, and how often it was seen. */
  public record Candidate(String site, List<String> stack, long count) {}
}
