package dev.holdup.record.limit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.model.Health;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.threads.HoldStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts calls by their stacks. They are the candidates when the guilty line cannot be known. */
public final class StackTotals extends HoldStore {
  /** Past this many, or when memory is short, a stack counts with the commonest of its place. */
  private static final int MOST_STACKS = 96;

  private static final int MOST = MOST_STACKS + 32;

  /** So many are in the budget of their semaphore or pool. */
  private static final int FREE = 2;

  private static final class Entry {
    final Call call;
    final long since;
    long permits;
    long odd;

    Entry(Call call, long since) {
      this.call = call;
      this.since = since;
    }
  }

  @GuardedBy("this")
  private final List<Entry> entries = new ArrayList<>(2);

  private final Health health;

  public StackTotals(Health health) {
    this.health = health;
  }

  @Override
  @SuppressWarnings("GuardedBy") // A stale size will do.
  protected int extraEntries() {
    return entries.size() - FREE;
  }

  /** Returns how many permits this origin has had so far. */
  public synchronized long add(Call call, long permits, boolean odd, long now) {
    Entry entry = find(call);
    if (entry == null && (entries.size() < MOST || dropUnloaded())) {
      entry = new Entry(call, now);
      entries.add(entry);
      grown();
    }
    if (entry == null) {
      health.add(Health.Count.UNTRACKED_CANDIDATES, 1);
      return permits;
    }
    entry.permits += permits;
    entry.odd += odd ? permits : 0;
    return entry.permits;
  }

  /**
   * Makes room by dropping the newest origin in an unloaded class. Returns whether there was one.
   */
  @GuardedBy("this")
  private boolean dropUnloaded() {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Place place = entries.get(i).call.place();
      if (place != null && place.isForgotten()) {
        entries.remove(i);
        return true;
      }
    }
    return false;
  }

  /** A call without a stack counts with the commonest of its place. */
  @GuardedBy("this")
  @SuppressWarnings("ReferenceEquality") // Places are identities.
  private @Nullable Entry find(Call call) {
    CallStack stack = call.stack();
    Entry commonest = null;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.call.place() == call.place()) {
        CallStack its = entry.call.stack();
        if (stack != null && its != null && stack.fingerprint() == its.fingerprint()) {
          return entry;
        }
        commonest = commonest == null || entry.permits > commonest.permits ? entry : commonest;
      }
    }
    boolean fits = entries.size() < FREE || (entries.size() < MOST_STACKS && haveRoom(false));
    return stack != null && fits ? null : commonest;
  }

  public synchronized void clear() {
    entries.clear();
  }

  public synchronized List<StackTotal> list() {
    List<StackTotal> all = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      all.add(new StackTotal(entry.call, entry.since, entry.permits, entry.odd));
    }
    return all;
  }
}
