package dev.holdup.scan.locks;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The waits for locks, monitors and semaphores that no hook has seen begin: those from before an
 * attach, and those of signalled threads that take their lock back inside {@code await}.
 */
public final class UnhookedWaits {

  private final Names names;
  private final WaitNames waitNames;
  private final Clock clock;
  private final Map<ThreadState, Wait> parked = new HashMap<>();
  private final Map<ThreadState, Captured> blocked = new HashMap<>();

  public UnhookedWaits(Names names, WaitNames waitNames, Clock clock) {
    this.names = names;
    this.waitNames = waitNames;
    this.clock = clock;
  }

  /**
   * Gives the threads of an attach their waits. Those found before keep the wait that they got
   * then.
   */
  public void discover(List<Captured> threads) {
    review();
    for (Captured one : threads) {
      if (one.thread().waiting() != null || parked.containsKey(one.thread())) {
        continue;
      }
      if (one.state() == Thread.State.BLOCKED) {
        blocked.putIfAbsent(one.thread(), one);
      } else if (one.blocker() != null) {
        park(one.thread(), one.blocker(), one.stack());
      }
    }
  }

  private void park(ThreadState state, Object blocker, CallStack stack) {
    Thread thread = state.get();
    Kind kind = SyncInternals.kindOf(blocker);
    if (thread == null || kind == null || LockSupport.getBlocker(thread) != blocker) {
      return;
    }
    boolean timed = ThreadInternals.state(thread) == Thread.State.TIMED_WAITING;
    Wait.Request request = new Wait.Request(blocker, WaitNames.askedFor(kind, stack), 1, timed);
    Wait wait = new Wait(request, clock.now());
    wait.reentering(WaitNames.isReentering(stack));
    wait.stack(stack);
    parked.put(state, wait);
    state.queuedAtAttach(blocker);
  }

  /**
   * Gives a thread in {@code await} a wait, if it has been signalled and now queues for its lock.
   */
  void noteIfReacquiring(ThreadState state, long now) {
    Thread thread = state.get();
    Object blocker =
        thread == null || parked.containsKey(state) ? null : LockSupport.getBlocker(thread);
    Kind kind = blocker == null ? null : SyncInternals.kindOf(blocker);
    if (kind != null && kind != Kind.SEMAPHORE) {
      Wait wait = new Wait(new Wait.Request(blocker, kind, 1, false), now);
      wait.reentering(true);
      parked.put(state, wait);
    }
  }

  /** Names the parked threads' locks, once the sites of all classes are known. */
  public void name() {
    for (Wait wait : parked.values()) {
      CallStack stack = wait.stack();
      if (stack != null && wait.stats() == null) {
        waitNames.name(wait, names.queuedAt(stack, wait.request.kind()));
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
    waitNames.record(state, wait, wait.since, clock.now());
    return true;
  }

  Map<ThreadState, Wait> parked() {
    return parked;
  }

  @Nullable Captured takeBlocked(ThreadState thread) {
    return blocked.remove(thread);
  }
}
