package dev.holdup.export.otlp;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.TraceContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The events that wait to become spans. When it is full the oldest is dropped and counted. */
final class SpanQueue {
  /**
   * Caps {@code otel.bsp.max.queue.size}, which users choose for the application's smaller spans.
   */
  static final int MOST = Budget.QUEUED_SPANS.entries();

  static final int DEFAULT_CAPACITY = Math.min(MOST, 2048);

  sealed interface Event {}

  record Happened(Episode episode) implements Event {}

  record Found(Finding finding, @Nullable TraceContext parent) implements Event {}

  record Stalled(Incident incident, Instant start, Instant end) implements Event {}

  private final Health health;
  private final Queue<Event> events = new ArrayDeque<>();
  private int capacity = DEFAULT_CAPACITY;
  private boolean closed;
  private boolean dropped;

  SpanQueue(Health health) {
    this.health = health;
  }

  synchronized void offer(Event event) {
    if (!closed) {
      events.add(event);
      trim();
      notifyAll();
    }
  }

  synchronized void limit(int capacity) {
    this.capacity = capacity;
    trim();
  }

  private void trim() {
    while (events.size() > capacity) {
      events.remove();
      dropped = true;
      health.add(Health.Count.SPANS_DROPPED_QUEUE, 1);
    }
  }

  /**
   * Waits for an event, and then up to the delay for a full batch. Empty once the queue is closed
   * and has nothing left.
   */
  synchronized List<Event> take(int most, Duration delay) throws InterruptedException {
    while (events.isEmpty() && !closed) {
      wait();
    }
    long deadline = System.nanoTime() + delay.toNanos();
    while (events.size() < Math.min(most, capacity)
        && !closed
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    List<Event> batch = new ArrayList<>();
    while (batch.size() < most && !events.isEmpty()) {
      batch.add(events.remove());
    }
    return batch;
  }

  synchronized boolean hasDropped() {
    return dropped;
  }

  /** Accepts no more events, and hands out the rest without delay. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  /** Forgets the events too, because nobody will send them. */
  synchronized void abandon() {
    close();
    events.clear();
  }
}
