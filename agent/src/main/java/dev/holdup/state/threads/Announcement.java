package dev.holdup.state.threads;

import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Cells;
import org.jspecify.annotations.Nullable;

/**
 * What a call site has told the recorder about the call that it is about to make, for the hook
 * inside the JDK's method. Each thread has one, and uses it again and again.
 */
public final class Announcement {
  private static final int NO_CELL = -1;

  /** The synchronizer's identity hash: a call that never arrives must not keep it alive. */
  private int hash;

  private int site;
  private int weight;
  private int cell = NO_CELL;
  private @Nullable CallToken token;
  private @Nullable String label;
  private @Nullable Object owner;

  /** Also makes the hooks inside the JDK listen for this lock. */
  public void ofLock(Object sync, int at, int drawn) {
    ofPermits(sync, at, null, null);
    weight = drawn;
    int watched = Cells.of(sync);
    Cells.watch(watched, 1);
    cell = watched;
  }

  /** The synchronizer is null for a semaphore that is yet to be constructed. */
  public void ofPermits(
      @Nullable Object sync, int at, @Nullable CallToken call, @Nullable String name) {
    clear();
    hash = System.identityHashCode(sync);
    site = at;
    token = call;
    label = name;
  }

  /** The site that announced a call on this synchronizer, or zero. */
  public int siteFor(@Nullable Object sync) {
    return site != 0 && hash == System.identityHashCode(sync) ? site : 0;
  }

  public int weight() {
    return weight;
  }

  public @Nullable CallToken token() {
    return token;
  }

  public @Nullable String label() {
    return label;
  }

  /** The object of a known library's that has the semaphore. */
  public @Nullable Object owner() {
    return owner;
  }

  public void owner(@Nullable Object instance) {
    owner = instance;
  }

  /** Returns the lock's cell, with one reason to watch it that the caller must take away again. */
  public int keepWatching(Object sync) {
    boolean announced = cell != NO_CELL && siteFor(sync) != 0;
    int unused = System.identityHashCode(sync);
    int watched = Cells.of(sync);
    if (announced) {
      cell = NO_CELL;
    } else {
      Cells.watch(watched, 1);
    }
    return watched;
  }

  public void clear() {
    site = 0;
    owner = null;
    int watched = cell;
    if (watched != NO_CELL) {
      cell = NO_CELL;
      Cells.watch(watched, -1);
    }
  }
}
