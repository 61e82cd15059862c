package dev.holdup.record.permits;

import org.jspecify.annotations.Nullable;

/** Holds by age, linked through their own fields so that any one of them leaves at once. */
final class HoldQueue {
  private @Nullable PermitHold oldest;
  private @Nullable PermitHold newest;
  private int size;
  private long permits;

  @Nullable PermitHold oldest() {
    return oldest;
  }

  @Nullable PermitHold newest() {
    return newest;
  }

  int size() {
    return size;
  }

  long permits() {
    return permits;
  }

  void add(PermitHold hold) {
    PermitHold older = newest;
    while (older != null && older.since() > hold.since()) {
      older = older.older;
    }
    PermitHold newer = older == null ? oldest : older.newer;
    link(older, hold);
    link(hold, newer);
    hold.queue = this;
    size++;
    permits += hold.left;
  }

  void remove(PermitHold hold) {
    link(hold.older, hold.newer);
    hold.older = null;
    hold.newer = null;
    hold.queue = null;
    size--;
    permits -= hold.left;
  }

  /** Changes what is left of one of the holds. */
  void adjust(PermitHold hold, long by) {
    hold.left += by;
    permits += by;
  }

  private void link(@Nullable PermitHold older, @Nullable PermitHold newer) {
    if (older == null) {
      oldest = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      newest = older;
    } else {
      newer.older = older;
    }
  }
}
