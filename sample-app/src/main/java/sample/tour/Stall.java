package sample.tour;

import java.util.List;

/** The part of a stall in the agent's report that the tour shows. */
public record Stall(String message, List<Link> chain) {
  /** One thing that is waited for. */
  public record Link(String lock) {}
}
