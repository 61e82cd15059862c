package dev.holdup.observe;

import dev.holdup.jdk.SyncInternals;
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
  private final JvmMonitors jvm = new JvmMonitors();
  private final Map<ThreadState, Wait> parked = new HashMap<>();
  private final Map<ThreadState, Blocked> blocked = new HashMap<>();

  public PreAttachWaits(Recording recording, Naming naming) {
    this.recording = recording;
    this.naming = naming;
  }

  /** Finds the threads that wait now. Those found before keep the stack that they had then. */
  public void discover() {
    review();
    Map<Object, List<CallStack>> stacks = new HashMap<>();
    new AllThreads().forEach(thread -> discover(thread, stacks));
  }

  private void discover(Thread thread, Map<Object, List<CallStack>> stacks) {
    Object blocker = LockSupport.getBlocker(thread);
    Kind kind = blocker == null ? null : SyncInternals.kindOf(blocker);
    boolean waiting = kind != null || thread.getState() == Thread.State.BLOCKED;
    ThreadState state =
        !waiting || ThreadTable.isExempt(thread) ? null : recording.threads.of(thread);
    if (state == null || state.waiting() != null || parked.containsKey(state)) {
      return;
    }
    if (blocker != null && kind != null) {
      List<CallStack> taken = stacks.computeIfAbsent(blocker, any -> new ArrayList<>());
      CallStack stack =
          taken.size() < STACKS_A_LOCK ? CallStack.of(thread.getStackTrace()) : taken.get(0);
      taken.add(stack);
      boolean timed = thread.getState() == Thread.State.TIMED_WAITING;
      Wait.Request request = new Wait.Request(blocker, Naming.askedFor(kind, stack), 1, timed);
      Wait wait = new Wait(request, recording.clock.now());
      wait.reentering(Naming.isReentering(stack));
      wait.stack(stack);
      parked.put(state, wait);
      state.queuedAtAttach(blocker);
    } else if (blocked.size() < MOST_BLOCKED && !blocked.containsKey(state)) {
      CallStack stack = CallStack.of(thread.getStackTrace());
      blocked.put(state, new Blocked(stack, heldInTopFrame(jvm.owned(thread))));
    }
  }

  static int heldInTopFrame(JvmMonitors.@Nullable Owned owned) {
    return owned == null
        ? 0
        : (int) owned.depths().values().stream().filter(depth -> depth == 0).count();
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
              return thread == null || thread.getState() != Thread.State.BLOCKED;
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
