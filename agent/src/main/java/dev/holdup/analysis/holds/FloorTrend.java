package dev.holdup.analysis.holds;

import java.util.ArrayList;
import java.util.List;

/**
 * Tells a slow leak from load, where permits pass between threads and no single one has an age.
 *
 * <p>Under steady traffic a slow leak shows as a minimum in use, the <em>floor</em>, that keeps
 * climbing. It counts as a leak when the floor has risen through four stretches of time in a row,
 * by steps of like size, to above what used to be the average, and more calls do not explain that.
 * Stretches of several lengths are tried, so that a very slow leak shows through the noise in the
 * end.
 */
final class FloorTrend {
  private static final int STRETCHES = 4;
  private static final int LONGEST = 16;

  /** One period: the least and the average in use, and the permits that came back. */
  record Period(long floor, double mean, long returned) {}

  private final List<Period> periods = new ArrayList<>();
  private long base = -1;
  private double usual;
  private long floor;

  void add(Period period) {
    if (periods.size() == STRETCHES * LONGEST) {
      periods.remove(0);
    }
    periods.add(period);
    floor = period.floor;
    for (int length = 1; base < 0 && length * STRETCHES <= periods.size(); length *= 2) {
      judge(length);
    }
    dip(floor);
  }

  /** The periods so far missed some permits, so a rise from them would mean nothing. */
  void restart() {
    periods.clear();
  }

  /** The number in use has been this low just now. */
  void dip(long least) {
    floor = Math.min(floor, least);
    if (base >= 0 && floor <= usual) {
      base = -1;
      periods.clear();
    }
  }

  /** How far the floor has risen; zero unless it looks like a leak. */
  long leaked() {
    return base < 0 ? 0 : floor - base;
  }

  long floor() {
    return floor;
  }

  private void judge(int length) {
    Period[] stretches = new Period[STRETCHES];
    for (int i = 0; i < STRETCHES; i++) {
      int from = periods.size() - (STRETCHES - i) * length;
      stretches[i] = merge(periods.subList(from, from + length));
    }
    Period first = stretches[0];
    Period last = stretches[STRETCHES - 1];
    long rise = last.floor - first.floor;
    for (int i = 1; i < STRETCHES; i++) {
      long step = stretches[i].floor - stretches[i - 1].floor;
      if (step <= 0 || step * 8 < rise) {
        return;
      }
    }
    double busier =
        first.returned == 0
            ? Double.POSITIVE_INFINITY
            : Math.max(1, (double) last.returned / first.returned);
    if (last.floor > first.mean * busier + 1) {
      base = first.floor;
      usual = first.mean;
    }
  }

  private static Period merge(List<Period> some) {
    return new Period(
        some.stream().mapToLong(Period::floor).min().orElse(0),
        some.stream().mapToDouble(Period::mean).average().orElse(0),
        some.stream().mapToLong(Period::returned).sum());
  }
}
