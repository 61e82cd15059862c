package dev.holdup.observe;

import dev.holdup.jdk.SyncInternals;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.model.Kind;
import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.state.ThreadState;
import dev.holdup.state.ThreadTable;
import dev.holdup.state.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The waits that began before an attach, and so will meet no hook. Their stacks are taken before
 * any class is rewritten, because that erases the line numbers of running frames.
 */
public final class PreAttachWaits {
  /** More waiters than this on one lock borrow the stack of an earlier one. */
  private static final int STACKS_A_LOCK = 32;

  private static final int MOST_BLOCKED = 512;

  /** A blocked thread's stack, and how many monitors its top frame holds. */
  record Blocked(CallStack stack, int heldInTopFrame) {}

  private final Recording recording;
  private final Naming naming;
  private final Map<ThreadState, Wait> parked = new HashMap<>();
  private final Map<ThreadState, Blocked> blocked = new HashMap<>();

  public PreAttachWaits(Recording recording, Naming naming) {
    this.recording = recording;
    this.naming = naming;
  }

  /** Finds the threads that wait now. Those found before keep the stack that they had then. */
  public void discover() {
    review();
    Map<Object, List<ThreadState>> queues = new HashMap<>();
    List<ThreadState> atMonitors = new ArrayList<>();
    new AllThreads().forEach(thread -> sort(thread, queues, atMonitors));

    List<ThreadState> sampled = new ArrayList<>(atMonitors);
    queues.values().forEach(queue -> queue.stream().limit(STACKS_A_LOCK).forEach(sampled::add));
    // Its own ration: an attach must not leave the first findings without their stacks.
    ThreadStacks stacks = new ThreadStacks(recording.clock, recording.health);
    Map<ThreadState, CallStack> taken = new HashMap<>();
    for (int from = 0; from < sampled.size(); from += MOST_BLOCKED) {
      int to = Math.min(sampled.size(), from + MOST_BLOCKED);
      taken.putAll(stacks.unrationed(sampled.subList(from, to)));
    }
    stacks
        .unrationedMonitors(atMonitors)
        .forEach(
            (state, owned) -> {
              CallStack stack = taken.get(state);
              if (stack != null) {
                blocked.put(state, new Blocked(stack, owned.inTopFrame()));
              }
            });
    queues.forEach(
        (blocker, queue) ->
            queue.forEach(
                state -> park(state, blocker, taken.getOrDefault(state, taken.get(queue.get(0))))));
  }

  private void sort(
      Thread thread, Map<Object, List<ThreadState>> queues, List<ThreadState> atMonitors) {
    Object blocker = LockSupport.getBlocker(thread);
    boolean queued = blocker != null && SyncInternals.kindOf(blocker) != null;
    boolean waiting = queued || ThreadInternals.state(thread) == Thread.State.BLOCKED;
    ThreadState state =
        !waiting || ThreadTable.isExempt(thread) ? null : recording.threads.of(thread);
    if (state == null || state.waiting() != null || parked.containsKey(state)) {
      return;
    }
    if (queued) {
      queues.computeIfAbsent(blocker, any -> new ArrayList<>()).add(state);
    } else if (blocked.size() + atMonitors.size() < MOST_BLOCKED && !blocked.containsKey(state)) {
      atMonitors.add(state);
    }
  }

  private void park(ThreadState state, Object blocker, @Nullable CallStack stack) {
    Thread thread = state.get();
    Kind kind = SyncInternals.kindOf(blocker);
    if (thread == null
        || kind == null
        || stack == null
        || LockSupport.getBlocker(thread) != blocker) {
      return;
    }
    boolean timed = ThreadInternals.state(thread) == Thread.State.TIMED_WAITING;
    Wait.Request request = new Wait.Request(blocker, Naming.askedFor(kind, stack), 1, timed);
    Wait wait = new Wait(request, recording.clock.now());
    wait.reentering(Naming.isReentering(stack));
    wait.stack(stack);
    parked.put(state, wait);
    state.queuedAtAttach(blocker);
  }

  /** Names the parked threads' locks, once the sites of all classes are known. */
  public void name() {
    for (Wait wait : parked.values()) {
      CallStack stack = wait.stack();
      if (stack != null && wait.stats() == null) {
        naming.name(wait, naming.queuedAt(stack, wait.request.kind()));
      }
    }
  }

  /** Ends the waits that are over. How they ended is not known. */
  void review() {
    parked.entrySet().removeIf(entry -> isOver(entry.getKey(), entry.getValue()));
    blocked
        .keySet()
        .removeIf(
            state -> {
              Thread thread = state.get();
              return thread == null || ThreadInternals.state(thread) != Thread.State.BLOCKED;
            });
  }

  private boolean isOver(ThreadState state, Wait wait) {
    Thread thread = state.get();
    if (thread != null
        && LockSupport.getBlocker(thread) == wait.request.lock()
        && state.waiting() == null) {
      return false;
    }
    naming.record(state, wait, wait.since, recording.clock.now());
    return true;
  }

  Map<ThreadState, Wait> parked() {
    return parked;
  }

  @Nullable Blocked takeBlocked(ThreadState thread) {
    return blocked.remove(thread);
  }
}
