package dev.holdup.cli.text;

import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.LockSnapshot.Permits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers and frames, short enough for a column. */
public final class Figures {
  static final String NONE = "-";
  private static final Pattern FRAME =
      Pattern.compile("^[^(]*?([^.(]+\\.[^.(]+)\\([^:]*(:\\d+)?\\)$");

  private Figures() {}

  public static String time(double seconds) {
    if (seconds >= 5400) {
      return rounded(seconds / 3600) + "h";
    }
    if (seconds >= 100) {
      return rounded(seconds / 60) + "min";
    }
    if (seconds >= 0.995) {
      return rounded(seconds) + "s";
    }
    if (seconds >= 0.000995) {
      return rounded(seconds * 1e3) + "ms";
    }
    return seconds < 0.0000005 ? "0s" : Math.round(seconds * 1e6) + "us";
  }

  private static String rounded(double value) {
    return value >= 10
        ? Long.toString(Math.round(value))
        : new BigDecimal(value, new MathContext(2)).stripTrailingZeros().toPlainString();
  }

  /** Five characters at most, up to the trillions. */
  static String count(long count) {
    if (Math.abs(count) < 10_000) {
      return Long.toString(count);
    }
    int thousands = (int) Math.log10(Math.abs((double) count)) / 3;
    return rounded(count / Math.pow(1000, thousands)) + "kMGTPE".charAt(thousands - 1);
  }

  static String share(long part, long whole) {
    if (whole == 0) {
      return NONE;
    }
    double percent = Math.min(100, 100.0 * part / whole);
    return part > 0 && percent < 1 ? "<1%" : String.format(Locale.ROOT, "%.0f%%", percent);
  }

  /** The bound of the bucket that holds the 99th percentile: no more than that is known. */
  static String p99(List<Long> buckets) {
    long total = total(buckets);
    long seen = 0;
    for (int i = 0; total > 0 && i < Histogram.BOUNDS.size(); i++) {
      seen += buckets.get(i);
      if (seen >= 0.99 * total) {
        return "<" + time(Histogram.BOUNDS.get(i));
      }
    }
    return total == 0 ? NONE : ">" + time(Histogram.BOUNDS.get(Histogram.BOUNDS.size() - 1));
  }

  static long total(List<Long> buckets) {
    return buckets.stream().mapToLong(Long::longValue).sum();
  }

  /** In use and the limit, with a tilde before a limit that is an estimate. */
  static String permits(@Nullable Permits permits) {
    if (permits != null && isUnknown(permits)) {
      return "?/?";
    }
    return permits == null
        ? NONE
        : count(permits.used()) + (permits.estimated() ? "/~" : "/") + count(permits.limit());
  }

  /** An estimate of zero says only that no permit has been seen since the attach. */
  static boolean isUnknown(Permits permits) {
    return permits.estimated() && permits.limit() <= 0;
  }

  /** {@code Client.call:60} for {@code com.acme.Client.call(Client.java:60)}. */
  static String shortFrame(String frame) {
    return FRAME.matcher(frame).replaceFirst("$1$2");
  }
}
