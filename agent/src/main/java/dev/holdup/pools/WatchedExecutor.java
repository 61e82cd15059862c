package dev.holdup.pools;

import dev.holdup.adapters.ExecutorAdapter;
import dev.holdup.jdk.IdentityTable;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One executor, with the little that hooks have to count for it. The watchdog reads the rest. */
public final class WatchedExecutor extends IdentityTable.Entry<WatchedExecutor> {
  public final ExecutorAdapter adapter;

  /** Null if its making was not seen, or was the JDK's alone. */
  public final @Nullable Creator creator;

  public final LongAdder started = new LongAdder();
  public final LongAdder rejected = new LongAdder();

  /** When the watchdog wants to read it again; zero for as soon as a task is queued. */
  private volatile long nextLook;

  WatchedExecutor(Object executor, ExecutorAdapter adapter, @Nullable Creator creator) {
    super(executor, adapter);
    this.adapter = adapter;
    this.creator = creator;
  }

  public void lookAgainAt(long time) {
    nextLook = time;
  }

  /** The clock's thread asks this at every tick. */
  public boolean isDueForALook(long now) {
    long next = nextLook;
    Object executor = next == 0 && !adapter.isLeftAlone() ? get() : null;
    return executor != null ? adapter.hasQueue(executor) : next != 0 && now >= next;
  }
}
