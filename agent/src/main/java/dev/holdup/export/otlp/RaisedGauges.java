package dev.holdup.export.otlp;

import dev.holdup.base.budget.Budget;
import dev.holdup.export.instruments.Family.Point;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The series of gauges whose last value at the collector may be other than zero.
 *
 * <p>A scrape tells Prometheus that a series has gone. A push cannot, so the collector would keep
 * showing the last value. So a series that leaves the snapshot is sent as zero until that has
 * arrived, and is then forgotten.
 */
final class RaisedGauges {
  /** The most series to remember from pushes that failed. Each keeps its labels in memory. */
  static final int MOST_UNCONFIRMED = Budget.RAISED_GAUGES.entries();

  private record Series(String instrument, Map<String, String> labels) {}

  private Set<Series> raised = new HashSet<>();
  private Set<Series> raisedInPush = new HashSet<>();
  private int unconfirmed;

  /** Begins a push. The one before it may have been stored, even if no reply said so. */
  void begin() {
    for (Series series : raisedInPush) {
      if (unconfirmed < MOST_UNCONFIRMED && raised.add(series)) {
        unconfirmed++;
      }
    }
    raisedInPush = new HashSet<>();
  }

  /** A gauge's points, and a zero for each series that it no longer has. */
  List<Point> complete(String instrument, List<Point> points) {
    Set<Map<String, String>> present = new HashSet<>();
    for (Point point : points) {
      present.add(point.labels());
      if (point.value() != 0) {
        raisedInPush.add(new Series(instrument, point.labels()));
      }
    }
    List<Point> all = new ArrayList<>(points);
    for (Series series : raised) {
      if (series.instrument().equals(instrument) && !present.contains(series.labels())) {
        all.add(new Point(series.labels(), series, 0));
      }
    }
    return all;
  }

  /** The push has arrived. */
  void delivered() {
    raised = raisedInPush;
    raisedInPush = new HashSet<>();
    unconfirmed = 0;
  }
}
