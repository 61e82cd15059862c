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
 * The waits for locks, monitors and semaphores that began before an attach, and so meet no hook.
 */
public final class PreAttachWaits {

  private final Names names;
  private final UnhookedWaits naming;
  private final Clock clock;
  private final Map<ThreadState, Wait> parked = new HashMap<>();
  private final Map<ThreadState, Captured> blocked = new HashMap<>();

  public PreAttachWaits(Names names, UnhookedWaits naming, Clock clock) {
    this.names = names;
    this.naming = naming;
    this.clock = clock;
  }

  /** Takes the threads that wait now. Those found before keep the wait that they got then. */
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
    Wait.Request request = new Wait.Request(blocker, UnhookedWaits.askedFor(kind, stack), 1, timed);
    Wait wait = new Wait(request, clock.now());
    wait.reentering(UnhookedWaits.isReentering(stack));
    wait.stack(stack);
    parked.put(state, wait);
    state.queuedAtAttach(blocker);
  }

  /** Names the parked threads' locks, once the sites of all classes are known. */
  public void name() {
    for (Wait wait : parked.values()) {
      CallStack stack = wait.stack();
      if (stack != null && wait.stats() == null) {
        naming.name(wait, names.queuedAt(stack, wait.request.kind()));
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
    naming.record(state, wait, wait.since, clock.now());
    return true;
  }

  Map<ThreadState, Wait> parked() {
    return parked;
  }

  @Nullable Captured takeBlocked(ThreadState thread) {
    return blocked.remove(thread);
  }
}
