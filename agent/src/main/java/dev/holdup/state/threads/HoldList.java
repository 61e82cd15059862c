package dev.holdup.state.threads;

import dev.holdup.base.model.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's recorded holds, oldest first. Only that thread changes it. */
public final class HoldList extends HoldStore {
  private static final int MOST = 128;

  /** A thread can list this many even when memory is short. */
  private static final int LEAST = 8;

  private static final @Nullable Hold[] NONE = {};

  private @Nullable Hold[] holds = NONE;
  private int size;

  public int size() {
    return size;
  }

  @Override
  protected int extraEntries() {
    return size - 2;
  }

  /** Safe for any thread and any index. */
  public @Nullable Hold at(int index) {
    @Nullable Hold[] all = holds;
    return index >= 0 && index < all.length ? all[index] : null;
  }

  /** The newest hold of this lock and kind. */
  public @Nullable Hold find(@Nullable Object lock, Kind kind) {
    for (int i = size - 1; i >= 0 && lock != null; i--) {
      Hold hold = at(i);
      if (hold != null && hold.lock() == lock && hold.stats.kind == kind) {
        return hold;
      }
    }
    return null;
  }

  /** Whether holds that must stay listed should no longer be added. */
  public boolean isNearlyFull() {
    return size >= MOST / 2 && pinned() >= MOST / 2;
  }

  private int pinned() {
    int count = 0;
    for (int i = 0; i < size; i++) {
      Hold hold = holds[i];
      count += hold != null && hold.mustStayListed() ? 1 : 0;
    }
    return count;
  }

  /**
   * Adds a hold, and returns whether another had to make room. That is one from the middle: the
   * oldest are likeliest to be leaks, and the newest to be released next.
   */
  public boolean add(Hold hold) {
    prune();
    int before = size;
    // A permit's hold exists anyway, so leaving it out would save nothing.
    boolean full =
        size == MOST || (size >= LEAST && hold.stats.kind != Kind.SEMAPHORE && !haveRoom(true));
    for (int i = 0; full && size == before && (i < before || size == MOST); i++) {
      Hold other = holds[(before / 2 + i) % before];
      if (other != null && (i >= before || !other.mustStayListed())) {
        other.unlisted();
        prune(other);
      }
    }
    if (size == holds.length) {
      holds = Arrays.copyOf(holds, Math.max(2, size * 2));
    }
    holds[size] = hold;
    size++;
    grown();
    return full;
  }

  /** Takes out the holds that are over. */
  public void prune() {
    prune(null);
  }

  @SuppressWarnings("ReferenceEquality") // Holds are identities.
  private void prune(@Nullable Hold also) {
    @Nullable Hold[] all = holds;
    int kept = 0;
    for (int i = 0; i < size; i++) {
      Hold hold = all[i];
      if (hold != null && hold != also && !hold.isOver()) {
        if (kept != i) {
          all[kept] = hold;
        }
        kept++;
      }
    }
    while (size > kept) {
      all[--size] = null;
    }
  }

  void clear() {
    size = 0;
    holds = NONE;
  }
}
