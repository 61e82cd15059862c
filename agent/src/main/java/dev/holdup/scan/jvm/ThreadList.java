package dev.holdup.scan.jvm;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The platform threads, for a poll. Listing them costs several times as much as reading their
 * states, so the list is kept until another thread starts. For one thread's use.
 */
public final class ThreadList {
  /** The list keeps threads that have ended, and lacks one that native code was just attaching. */
  private static final long KEPT = 500 * Clock.MILLIS;

  private final AllThreads all;
  private final List<Thread> threads = new ArrayList<>();
  private long started;
  private long expires;

  public ThreadList(AllThreads all) {
    this.all = all;
  }

  public void forEach(Consumer<Thread> action, long now) {
    refresh(now);
    threads.forEach(action);
  }

  /** Whether there are so many, and none is blocked. */
  public boolean areUnblocked(int count, long now) {
    refresh(now);
    for (int i = 0; i < threads.size(); i++) {
      if (ThreadInternals.state(threads.get(i)) == Thread.State.BLOCKED) {
        return false;
      }
    }
    return threads.size() == count;
  }

  private void refresh(long now) {
    long total = JvmMonitors.threadsStarted();
    if (total != started || total < 0 || now >= expires) {
      started = total;
      expires = now + KEPT;
      threads.clear();
      all.forEachPlatform(threads::add);
    }
  }
}
