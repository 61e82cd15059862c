package dev.holdup.record.events;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Health;
import dev.holdup.hooks.Hooks;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the hooks pass on: to the watchdog by a bounded queue that never waits, and to the audit.
 */
public final class Events {
  private static final int CAPACITY = Budget.EVENTS.entries();

  private final Queue<Event> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private final Health health;
  private volatile boolean stirred;
  private volatile @Nullable Auditor auditor;

  public Events(Health health) {
    this.health = health;
  }

  /** Null unless tests are audited. */
  public @Nullable Auditor auditor() {
    return auditor;
  }

  /** From now on it hears of every call that is recorded. */
  public void auditWith(Auditor listener) {
    auditor = listener;
    Hooks.announcedToken = -1;
  }

  /** Whether there is room for an event that can be done without, and that will come again. */
  public boolean hasRoomToSpare() {
    return size.get() < CAPACITY / 2;
  }

  /** Whether the watchdog should come before its time. */
  public boolean arePilingUp() {
    return size.get() > CAPACITY / 4;
  }

  /** Something has happened that ends a rest of the agent's threads. */
  public void stir() {
    if (!stirred) {
      stirred = true;
    }
  }

  /** Whether anything has, since this was last asked. */
  public boolean takeStirred() {
    boolean any = stirred;
    if (any) {
      stirred = false;
    }
    return any;
  }

  public void add(Event event) {
    // An idle server's own chores make nestings, and an order is in no hurry to be reported.
    if (!(event instanceof Event.Nesting)) {
      stir();
    }
    if (size.get() >= CAPACITY) {
      health.add(Health.Count.UNTRACKED_EVENTS, 1);
    } else {
      queue.add(event);
      size.incrementAndGet();
    }
  }

  public int size() {
    return size.get();
  }

  public @Nullable Event poll() {
    Event event = queue.poll();
    if (event != null) {
      size.decrementAndGet();
    }
    return event;
  }
}
