package dev.holdup.scan.source;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.StackTotal;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.KeptStacks;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldStore;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that the agent keeps nothing of the application's alive. It drops the states of
 * threads that have ended, gives back the memory of holds and stacks that are gone, and turns the
 * stacks that stay into frames, which lets go of their classes.
 */
public final class Sweep {
  /** Most stacks are dropped before this age, and never cost the work. */
  private static final long RESOLVE_AFTER = 1500 * Clock.MILLIS;

  private record Unresolved(CallStack stack, long since) {}

  private final ThreadTable threads;
  private final SemaphoreTable semaphores;
  private final Health health;
  private final Deque<Unresolved> unresolved = new ArrayDeque<>();

  public Sweep(ThreadTable threads, SemaphoreTable semaphores, Health health) {
    this.threads = threads;
    this.semaphores = semaphores;
    this.health = health;
  }

  /** For a stack that is kept for long, and that nothing else here will come across. */
  public void resolveSoon(@Nullable CallStack stack, long now) {
    if (stack != null) {
      unresolved.addLast(new Unresolved(stack, now));
    }
  }

  /** Hands the holds of each thread that has ended to the action, and forgets the thread. */
  public void threads(RecordedHolds holds, long now, Consumer<Holder> abandoned) {
    KeptStacks.reviewAll(health);
    while (!unresolved.isEmpty() && now - unresolved.getFirst().since >= RESOLVE_AFTER) {
      unresolved.removeFirst().stack.resolve();
    }
    holds.forgetEnded();
    threads.removeIf(
        thread -> {
          boolean ended = thread.hasEnded();
          if (ended) {
            holds.read(thread, now, abandoned);
          }
          tidy(thread, ended, now);
          return ended;
        });
    HoldStore.recount();
    semaphores.releasers().forEach(origin -> resolve(origin, now));
  }

  private void tidy(ThreadState thread, boolean ended, long now) {
    for (int i = 0; i < thread.holds.size(); i++) {
      Hold hold = thread.holds.at(i);
      if (hold != null) {
        resolve(hold.stack(), ended ? 0 : hold.stamp, now);
      }
      if (hold != null && ended && hold.stats.kind != Kind.SEMAPHORE) {
        hold.end();
      }
    }
    BlockingHold blocking = thread.blocking();
    if (blocking != null) {
      resolve(blocking.acquire.stack(), 0, now);
      resolve(blocking.holding(), 0, now);
    }
    if (ended) {
      Arrays.stream(thread.found()).forEach(Hold::end);
      thread.close();
    }
  }

  public void limit(LimitReading reading, long now) {
    reading.holders().forEach(one -> holder(one, now));
    reading.takers().forEach(origin -> resolve(origin, now));
  }

  public void holder(Holder holder, long now) {
    resolve(holder.stack(), holder.since(), now);
  }

  private void resolve(StackTotal origin, long now) {
    resolve(origin.call().stack(), origin.since(), now);
  }

  private void resolve(@Nullable CallStack stack, long since, long now) {
    if (stack != null && (since == 0 || now - since >= RESOLVE_AFTER)) {
      stack.resolve();
    }
  }
}
