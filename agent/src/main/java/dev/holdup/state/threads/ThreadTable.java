package dev.holdup.state.threads;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.hooks.Hooks;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The states of all threads that have needed one. */
public final class ThreadTable {
  private final WeakTable<Thread, ThreadState> table = new WeakTable<>(new Room(Budget.THREADS));
  private final Health health;

  /** Set by a thread that queues, so that the poll reads threads' waits only when there are any. */
  private volatile boolean anyQueued;

  public ThreadTable(Health health) {
    this.health = health;
  }

  /** The thread's state, if it has one. */
  public @Nullable ThreadState peek(Thread thread) {
    return table.byKey(Hooks.id(thread));
  }

  /** The thread's state, made if need be; null when there is no room. */
  public @Nullable ThreadState of(Thread thread) {
    ThreadState state = peek(thread);
    if (state != null) {
      return state;
    }
    if (table.isFull()) {
      health.add(Health.Count.UNTRACKED_THREADS, 1);
      return null;
    }
    return table.add(new ThreadState(thread));
  }

  /** The current thread's state, unless what it locks just now is not the application's doing. */
  public @Nullable ThreadState current() {
    ThreadState state = of(Thread.currentThread());
    return state == null || state.isInAgent() ? null : state;
  }

  /** The same, but only if it has one already. */
  public @Nullable ThreadState currentIfAny() {
    ThreadState state = peek(Thread.currentThread());
    return state == null || state.isInAgent() ? null : state;
  }

  /** The current thread is about to park. */
  public void queue(ThreadState thread, Wait wait) {
    thread.beginWait(wait);
    markQueued();
  }

  public void markQueued() {
    if (!anyQueued) {
      anyQueued = true;
    }
  }

  public boolean isAnyQueued() {
    return anyQueued;
  }

  /** Whether any thread has been marked as queued since this was last asked. */
  public boolean takeQueued() {
    boolean any = anyQueued;
    if (any) {
      anyQueued = false;
    }
    return any;
  }

  /** Adds a hold to its thread's list, and counts the one that has to make room for it. */
  public void list(Hold hold) {
    if (hold.thread.holds.add(hold)) {
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
    }
  }

  public void forEach(Consumer<ThreadState> action) {
    table.forEach(action);
  }

  /** For the watchdog alone. */
  public void removeIf(Predicate<ThreadState> gone) {
    table.removeIf(gone);
  }

  /** The agent's own threads, and those that carry virtual threads. */
  public static boolean isExempt(Thread thread) {
    return AgentThreads.owns(thread) || isCarrier(thread);
  }

  public static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }
}
