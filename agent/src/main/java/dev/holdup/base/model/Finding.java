package dev.holdup.base.model;

import static dev.holdup.base.model.InReport.Presence.INLINE;
import static dev.holdup.base.model.InReport.Presence.OPTIONAL;
import static dev.holdup.base.model.InReport.Presence.UNLESS_EMPTY;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/**
 * A fault and the line to fix. Frames read {@code com.acme.Client.call(Client.java:60)}, innermost
 * first.
 *
 * <p>The components are the published fields of the report, and so are those of the nested records.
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
    @InReport(name = "type") OpenEnum<FindingType> anyType,
    String lock,
    @InReport(name = "kind") OpenEnum<Kind> anyKind,
    boolean active,
    Confidence confidence,
    @InReport(OPTIONAL) boolean everConfirmed,
    long count,
    String message,
    String site,
    String siteMethod,
    List<String> stack,
    List<String> applicationFrames,
    String silence,
    Instant firstSeen,
    Instant lastSeen,
    @InReport(INLINE) Evidence evidence) {

  /** For the agent's own findings. Code that reads a report must use {@link #anyType}. */
  public FindingType type() {
    return (FindingType) anyType;
  }

  /** For the agent's own findings. Code that reads a report must use {@link #anyKind}. */
  public Kind kind() {
    return (Kind) anyKind;
  }

  /** Whether its type has this trait. An unknown type has none. */
  public boolean has(FindingType.Trait trait) {
    return anyType instanceof FindingType type && type.traits.contains(trait);
  }

  /** Active before inactive, and then confirmed before suspected. */
  public static Comparator<Finding> mostUrgentFirst() {
    return Comparator.comparing((Finding one) -> !one.active).thenComparing(Finding::confidence);
  }

  /**
   * The details that only some types of finding have. Those that do not apply are empty or zero.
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
      @InReport(UNLESS_EMPTY) List<String> threads,
      @InReport(UNLESS_EMPTY) List<String> locks,
      @InReport(UNLESS_EMPTY) List<CycleLock> links,
      @InReport(UNLESS_EMPTY) List<List<String>> stacks,
      @InReport(UNLESS_EMPTY) List<Candidate> candidates,
      @InReport(UNLESS_EMPTY) List<String> holderStack,
      @InReport(UNLESS_EMPTY) int holdCount) {
    public static final Evidence NONE =
        new Evidence(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), 0);
  }

  /**
   * What one thread of a deadlock waits for.
   *
   * @param instance tells apart, as 1, 2 and so on, the cycle's locks that share a name; else zero
   */
  public record CycleLock(OpenEnum<Kind> kind, int instance) {
    public String numbered(String lock) {
      return instance == 0 ? lock : lock + " #" + instance;
    }
  }

  /** One distinct stack, and how often it was seen. */
  public record Candidate(String site, List<String> stack, long count) {}
}
