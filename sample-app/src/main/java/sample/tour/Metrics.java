package sample.tour;

/** One reply from the agent's {@code /metrics}. */
public record Metrics(String text) {
  /**
   * The sum of a lock's series; zero if it has none yet.
   *
   * @param lock a name, or how it begins and then {@code *}
   * @param selector a metric's name, with at most one label: {@code name{key="value"}}
   */
  public double of(String lock, String selector) {
    String[] parts = selector.split("[{}]", -1);
    String name =
        "lock=\"" + (lock.endsWith("*") ? lock.substring(0, lock.length() - 1) : lock + '"');
    String label = parts.length > 1 ? parts[1] : "";
    return text.lines()
        .filter(line -> line.startsWith(parts[0] + "{"))
        .filter(line -> line.contains(name) && line.contains(label))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
