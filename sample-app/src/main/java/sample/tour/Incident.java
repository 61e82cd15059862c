package sample.tour;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of an incident in the agent's report that the tour shows.
 *
 * @param ended null while it is open
 */
public record Incident(
    long id,
    @Nullable String ended,
    double seconds,
    int peakWaiters,
    long refused,
    String lock,
    String root,
    String cause,
    String explanation,
    List<Affected> affected) {

  /** An endpoint that suffered. */
  public record Affected(String site) {}

  boolean isOpen() {
    return ended == null;
  }
}
