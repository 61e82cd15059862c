package sample.tour;

import java.util.Locale;
import java.util.function.Function;
import sample.load.Replies;

/** The comparisons that scripts are made of. */
final class Rows {
  static final String TIMEOUTS = "holdup_failures_total{reason=\"timeout\"}";
  static final String REJECTIONS = "holdup_failures_total{reason=\"rejected\"}";
  static final String INTERRUPTS = "holdup_failures_total{reason=\"interrupted\"}";
  static final String USED = "holdup_permits_used";
  static final String IN_GATEWAY =
      "holdup_wait_blamed_seconds_total{holder=\"sample.shop.Gateway.call\"}";
  static final String WAITERS = "holdup_waiters";
  static final String LEAKED = "holdup_permits_leaked";
  static final String VISITORS = "GET /products";

  private static final String ACQUISITIONS = "holdup_acquisitions_total";

  private Rows() {}

  /** Requests to a path that were not refused, each of which took the lock once. */
  static Function<Visit, Row> letIn(String path) {
    return visit ->
        exact(
            "requests let in",
            visit.clients().count(path) - visit.clients().count(503),
            ACQUISITIONS,
            visit.increase(ACQUISITIONS));
  }

  static Function<Visit, Row> refused(String counter) {
    return answered("requests refused", 503, counter);
  }

  static Function<Visit, Row> answered(String what, int status, String counter) {
    return visit ->
        exact(
            withStatus(what, status),
            visit.clients().count(status),
            counter,
            visit.increase(counter));
  }

  /** Answers that each cost a permit. */
  static Function<Visit, Row> leaked(String what, int status) {
    return visit ->
        exact(withStatus(what, status), visit.clients().count(status), LEAKED, visit.last(LEAKED));
  }

  /** Answers that must not cost a permit. */
  static Function<Visit, Row> harmless(String what, int status) {
    return visit ->
        new Row(
            withStatus(what, status),
            Long.toString(visit.clients().count(status)),
            LEAKED,
            whole(visit.last(LEAKED)),
            false);
  }

  static Row inside(Visit visit) {
    return peaks(visit, "upstream calls at once, peak", visit.clients().upstreamCalls(), USED);
  }

  static Row threads(Visit visit) {
    return peaks(visit, "busy request threads, peak", visit.clients().busyThreads(), WAITERS);
  }

  static Row busy(Visit visit) {
    return exact(
        "busy request threads, peak",
        visit.clients().busyThreads(),
        USED + ", peak",
        visit.peak(USED));
  }

  static Row limit(Visit visit) {
    return new Row(
        "", "", "holdup_permits_limit", whole(visit.last("holdup_permits_limit")), false);
  }

  static Row queued(Visit visit) {
    return new Row("", "", WAITERS + ", peak", whole(visit.peak(WAITERS)), false);
  }

  static Row blamed(Visit visit) {
    return new Row(
        "", "", "waiting blamed on Gateway.call", whole(visit.increase(IN_GATEWAY)) + " s", false);
  }

  /** How the fast endpoint fared. */
  static Row visitors(Visit visit) {
    return new Row(VISITORS + ", mean", millis(meanMillis(visit, VISITORS)), "", "", false);
  }

  static Function<Visit, Row> meanWait(String request) {
    return visit ->
        new Row(
            request + ", mean",
            millis(meanMillis(visit, request)),
            "holdup_wait_duration_seconds, mean",
            millis(mean(visit, "holdup_wait_duration_seconds")),
            false);
  }

  static Row meanHold(Visit visit) {
    String holds = "holdup_hold_duration_seconds";
    return new Row("", "", holds + ", mean", millis(mean(visit, holds)), false);
  }

  static Row longestWait(Visit visit) {
    String oldest = "holdup_wait_oldest_seconds";
    double slowest =
        visit.clients().replies().stream().mapToDouble(Replies::slowestMillis).max().orElse(0);
    return new Row(
        "slowest answer",
        millis(slowest),
        oldest + ", peak",
        millis(visit.peak(oldest) * 1e3),
        false);
  }

  private static Row exact(String seen, long count, String metric, double value) {
    return new Row(seen, Long.toString(count), metric, whole(value), true);
  }

  private static Row peaks(Visit visit, String seen, int count, String gauge) {
    return new Row(
        seen, Integer.toString(count), gauge + ", peak", whole(visit.peak(gauge)), false);
  }

  private static double meanMillis(Visit visit, String request) {
    return visit.clients().replies().stream()
        .filter(one -> one.request().equals(request))
        .reduce(Replies::plus)
        .map(Replies::meanMillis)
        .orElse(Double.NaN);
  }

  private static double mean(Visit visit, String histogram) {
    return 1e3 * visit.increase(histogram + "_sum") / visit.increase(histogram + "_count");
  }

  private static String withStatus(String what, int status) {
    return what + " (" + status + ")";
  }

  private static String whole(double value) {
    return Long.toString(Math.round(value));
  }

  private static String millis(double value) {
    return Double.isNaN(value) ? "none" : String.format(Locale.ROOT, "%.0f ms", value);
  }
}
