package dev.holdup.scan.source;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.state.site.Place;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a thread's holds of locks and monitors, and checks that each is real: a hook that
 * overflowed the stack leaves its hold behind. Permits are read from their limits instead.
 */
public final class RecordedHolds {
  private static final long VERIFY_AFTER = 500 * Clock.MILLIS;

  /** The JVM cuts a stack off here. */
  private static final int DEEPEST = 1000;

  private final ThreadStacks stacks;

  /** When each old hold of a monitor was last found to be real. */
  private final Map<Hold, Long> verified = new HashMap<>();

  public RecordedHolds(ThreadStacks stacks) {
    this.stacks = stacks;
  }

  public void read(ThreadState thread, long now, Consumer<Holder> action) {
    for (int i = 0; i < thread.holds.size(); i++) {
      offer(thread.holds.at(i), now, action);
    }
    for (Hold found : thread.found()) {
      if (thread.holds.find(found.lock(), found.stats.kind) != null || !offer(found, now, action)) {
        found.end();
      }
    }
  }

  void forgetEnded() {
    verified.keySet().removeIf(hold -> hold.isOver() || hold.thread.hasEnded());
  }

  private boolean offer(@Nullable Hold hold, long now, Consumer<Holder> action) {
    Object lock = hold == null || hold.isSuspended() ? null : hold.lock();
    long count = hold == null || lock == null ? 0 : count(hold, lock, now);
    if (hold == null || lock == null || count == 0) {
      return false;
    }
    Holder holder = Holder.of(hold, lock, count);
    if (!hold.isOver()) {
      action.accept(holder);
    }
    return true;
  }

  private long count(Hold hold, Object lock, long now) {
    Kind kind = hold.stats.kind;
    Thread thread = hold.thread.get();
    if (kind == Kind.SEMAPHORE || kind == Kind.MONITOR) {
      return kind == Kind.MONITOR && thread != null && isInFrame(thread, hold, now) ? 1 : 0;
    }
    int own = thread == null ? 0 : SyncInternals.holdCount(lock, kind, thread);
    boolean forgotten = own == 0 && kind == Kind.READ_LOCK && hold.thread.hasEnded();
    return forgotten ? Math.min(1, SyncInternals.holdCount(lock, kind)) : own;
  }

  /** A monitor is held by a frame, so an old hold is real only if its thread is still in there. */
  private boolean isInFrame(Thread thread, Hold hold, long now) {
    long since = hold.since();
    Place place = hold.place;
    if (!thread.isAlive() || place == null) {
      return false;
    }
    long last = now - since < VERIFY_AFTER ? now : verified.getOrDefault(hold, since);
    boolean due = last != now && now - last >= 2 * (last - since);
    StackTraceElement[] frames =
        due ? stacks.allFrames(List.of(hold.thread), Need.DETAIL).get(hold.thread) : null;
    if (frames == null) {
      return true;
    }
    verified.put(hold, now);
    if (frames.length < DEEPEST && Arrays.stream(frames).noneMatch(place::isIn)) {
      // It may have ended properly meanwhile, and its exit hook be about to record it.
      if (last > since) {
        hold.end();
      }
      return false;
    }
    return true;
  }
}
