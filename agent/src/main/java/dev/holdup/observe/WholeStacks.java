package dev.holdup.observe;

import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.site.Parting.Point;
import dev.holdup.state.ThreadState;
import dev.holdup.state.ThreadTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Other threads' stacks with none of their outer frames cut off. The method that will return a
 * connection may be a hundred frames from where its thread is now.
 */
public final class WholeStacks {
  private static final int MOST_THREADS = 2000;

  private final Recording recording;
  private final ThreadStacks stacks;
  private final RecentStacks recent;
  private final AllThreads threads = new AllThreads();

  public WholeStacks(Recording recording, ThreadStacks stacks, RecentStacks recent) {
    this.recent = recent;
    this.recording = recording;
    this.stacks = stacks;
  }

  /** Those of as many of the first threads as can be afforded. */
  public Map<ThreadState, List<Point>> of(Collection<ThreadState> some, Need need) {
    Map<ThreadState, List<Point>> found = new HashMap<>();
    long now = recording.clock.now();
    stacks
        .allFrames(some, need)
        .forEach(
            (state, frames) -> {
              found.put(state, Point.of(frames));
              Thread thread = state.get();
              if (thread != null) {
                recent.add(state, CallStack.of(thread, frames), now);
              }
            });
    return found;
  }

  /** The threads that are in each call now. Null if no look at them all can be afforded. */
  public @Nullable Map<Point, List<Thread>> ofAll() {
    List<Thread> some = new ArrayList<>();
    threads.forEach(
        thread -> {
          if (some.size() < MOST_THREADS && !ThreadTable.isExempt(thread)) {
            some.add(thread);
          }
        });
    List<StackTraceElement[]> all =
        JvmStacks.PAUSE ? stacks.pausing(() -> JvmStacks.of(some)) : JvmStacks.of(some);
    if (all == null) {
      return null;
    }
    Map<Point, List<Thread>> byCall = new HashMap<>();
    for (int i = 0; i < all.size(); i++) {
      for (Point call : Point.of(all.get(i))) {
        byCall.computeIfAbsent(call, any -> new ArrayList<>()).add(some.get(i));
      }
    }
    return byCall;
  }

  /** Null if there is no room for one more thread's state. */
  public @Nullable ThreadState stateOf(Thread thread) {
    return recording.threads.of(thread);
  }
}
