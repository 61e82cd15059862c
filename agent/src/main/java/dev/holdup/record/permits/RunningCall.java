package dev.holdup.record.permits;

import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Hooks;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.ThreadState;
import org.jspecify.annotations.Nullable;

/** The holds of one call of the current thread, which its token stands for. */
public final class RunningCall {
  private RunningCall() {}

  /** The thread's hold at this index, if it is that call's; with no token, if it is handed on. */
  @SuppressWarnings("ReferenceEquality") // Tokens are identities.
  static @Nullable PermitHold at(ThreadState thread, int index, @Nullable CallToken token) {
    return thread.holds.at(index) instanceof PermitHold hold && hold.token == token ? hold : null;
  }

  /**
   * The call takes permits. Returns its token, or null if they are to count as handed on at once: a
   * loop that gives each permit to a task may never end, and must not pile them up until it does.
   */
  public static @Nullable CallToken takes(
      ThreadState thread, CallToken token, SemaphoreLimit semaphore) {
    if (token.held > 0
        && (thread.holds.isNearlyFull()
            || (Release.isAllOwn(thread, token, semaphore, 1) && semaphore.mayHaveHandedOn()))) {
      handOn(thread, token, HoldState.HANDED_ON);
      token.held = CallToken.HANDS_ON;
    }
    if (token.held == CallToken.HANDS_ON || thread.holds.isNearlyFull()) {
      return null;
    }
    token.held++;
    return token;
  }

  /** The call is ending with permits still out. */
  public static void ends(ThreadState thread, CallToken token, boolean thrown) {
    try {
      handOn(thread, token, thrown ? HoldState.THREW : HoldState.RETURNED);
    } finally {
      token.held = 0;
    }
  }

  private static void handOn(ThreadState thread, CallToken token, HoldState how) {
    for (int i = 0; i < thread.holds.size(); i++) {
      PermitHold hold = at(thread, i, token);
      if (hold != null && hold.lock() instanceof SemaphoreLimit semaphore) {
        if (hold.stack() == null && how != HoldState.HANDED_ON) {
          // The call's callers are still those of the acquire.
          boolean affordable = hold.stats.affordsStack(true, Hooks.tick);
          hold.stack(affordable ? CallStack.asIfAt(hold.place) : null);
        }
        semaphore.handOn(hold, how);
      }
    }
    thread.holds.prune();
  }
}
