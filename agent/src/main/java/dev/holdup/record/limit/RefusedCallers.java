package dev.holdup.record.limit;

/**
 * The permits that one limit's refused callers would be holding, had they been let in. Callers that
 * asked at about the same time share a group, so any number take the same room.
 */
final class RefusedCallers {
  private static final int GROUPS = 8;

  /** When each group's first caller asked. */
  private final long[] since = new long[GROUPS];

  private final long[] permits = new long[GROUPS];

  /** Whether a caller who asks now belongs to the group of this time. */
  static boolean joins(long group, long asked, long hold) {
    return Math.abs(asked - group) < hold / GROUPS;
  }

  RefusedCallers copy() {
    RefusedCallers copy = new RefusedCallers();
    System.arraycopy(since, 0, copy.since, 0, GROUPS);
    System.arraycopy(permits, 0, copy.permits, 0, GROUPS);
    return copy;
  }

  /** Returns the time of the group that they went to. */
  long add(long wanted, long asked, long hold) {
    int free = -1;
    int nearest = -1;
    for (int i = 0; i < GROUPS; i++) {
      if (permits[i] == 0) {
        free = i;
      } else if (nearest < 0 || Math.abs(asked - since[i]) < Math.abs(asked - since[nearest])) {
        nearest = i;
      }
    }
    if (nearest >= 0 && (free < 0 || joins(since[nearest], asked, hold))) {
      permits[nearest] += wanted;
      return since[nearest];
    }
    since[free] = asked;
    permits[free] = wanted;
    return asked;
  }

  void remove(long wanted, long group) {
    for (int i = 0; i < GROUPS; i++) {
      if (since[i] == group) {
        permits[i] = Math.max(0, permits[i] - wanted);
      }
    }
  }

  /** Drops those who asked before this time, and returns the permits of the rest. */
  long keepFrom(long time) {
    long all = 0;
    for (int i = 0; i < GROUPS; i++) {
      permits[i] = since[i] < time ? 0 : permits[i];
      all += permits[i];
    }
    return all;
  }
}
