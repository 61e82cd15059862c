package dev.holdup.record.pools;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.record.limit.Limit;
import dev.holdup.state.names.Creator;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Holder;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One executor, with the little that hooks have to count for it. The watchdog reads the rest. */
public final class ExecutorLimit extends Limit {
  private static final long CALM = 250 * Clock.MILLIS;

  public final ExecutorAdapter adapter;

  /** Null if its making was not seen, or was the JDK's alone. */
  public final @Nullable Creator creator;

  public final LongAdder started = new LongAdder();
  public final LongAdder rejected = new LongAdder();

  /** When the watchdog wants to read it again; zero for as soon as a task is queued. */
  private volatile long nextLook;

  /** Its busy threads at the watchdog's last reading, if it had none to spare. */
  private volatile List<Holder> busy = List.of();

  /** Whether a poll has found tasks in its queue since the last reading. */
  private volatile boolean seenQueued;

  /** Until then, polls do not look into its queue. */
  private volatile long calmUntil;

  private volatile boolean kept;
  private volatile boolean removed;

  ExecutorLimit(Object executor, ExecutorAdapter adapter, @Nullable Creator creator) {
    super(executor, WeakTable.keyOf(executor, adapter), null, Role.HELD);
    this.adapter = adapter;
    this.creator = creator;
  }

  public void busy(List<Holder> threads) {
    busy = threads;
  }

  @Override
  public List<Holder> holders(int key, long since) {
    return busy;
  }

  @Override
  public long used(Kind kind) {
    return busy.size();
  }

  public void lookAgainAt(long time) {
    nextLook = time;
  }

  /**
   * The watchdog has read it. On a busy machine tasks are often in the queue only until an idle
   * thread gets a processor. If that was all that the poll had found, the next reading waits.
   *
   * @param roomy whether most of its threads are free
   */
  public void wasRead(boolean roomy, long now) {
    calmUntil = roomy && seenQueued ? now + CALM : calmUntil;
    seenQueued = false;
  }

  /** The watchdog knows something of it that would be lost if a hook dropped it to make room. */
  public void keep() {
    kept = true;
  }

  boolean isKept() {
    return kept || rejected.sum() > 0;
  }

  void markRemoved() {
    removed = true;
  }

  public boolean isRemoved() {
    return removed;
  }

  /** The executor; null if it is collected or no longer watched. */
  public @Nullable Object instance() {
    return removed || adapter.isDisabled() ? null : get();
  }

  /** See {@link ExecutorAdapter#threads}. One that cannot be read counts as ended. */
  int threads() {
    Object executor = instance();
    try {
      return executor == null ? ExecutorAdapter.ENDED : adapter.threads(executor);
    } catch (UnknownShape e) {
      return ExecutorAdapter.ENDED;
    }
  }

  /** Whether it has event loops to poll. One that the options ignore has none. */
  public boolean hasEventLoops() {
    Object executor = instance();
    try {
      return executor != null && nextLook != Long.MAX_VALUE && adapter.hasEventLoops(executor);
    } catch (UnknownShape e) {
      return false;
    }
  }

  /** The clock's thread asks this at every tick. A look forgets one that cannot be read. */
  boolean isDueForALook(long now) {
    long next = nextLook;
    Object executor = next == 0 && now >= calmUntil ? instance() : null;
    try {
      if (executor != null && adapter.hasQueue(executor)) {
        seenQueued = true;
      }
      return next == 0 ? seenQueued : now >= next;
    } catch (UnknownShape e) {
      return true;
    }
  }
}
