package dev.holdup.base.model;

import java.util.Locale;

/** Formats numbers for messages, as in {@code 3 permits} and {@code 2.5 s}. */
public final class Prose {
  private Prose() {}

  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** The same as {@link #duration}, for a time that may be far less than a second. */
  public static String seconds(double seconds) {
    return seconds >= 0.9995
        ? duration(Math.round(seconds * 1e9))
        : seconds >= 0.0001
            ? String.format(Locale.ROOT, seconds < 0.00995 ? "%.1f ms" : "%.0f ms", seconds * 1e3)
            : "under 0.1 ms";
  }

  public static String duration(long nanos) {
    double seconds = nanos / 1e9;
    return seconds < 120
        ? String.format(Locale.ROOT, "%.1f s", seconds)
        : String.format(Locale.ROOT, "%.0f min", seconds / 60);
  }
}
