package dev.holdup.base.model;

import java.util.Locale;

/** Formats numbers for messages, as in {@code 3 permits} and {@code 2.5 s}. */
public final class Prose {
  private Prose() {}

  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  public static String duration(long nanos) {
    double seconds = nanos / 1e9;
    return seconds < 120
        ? String.format(Locale.ROOT, "%.1f s", seconds)
        : String.format(Locale.ROOT, "%.0f min", seconds / 60);
  }
}
