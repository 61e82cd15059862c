package dev.holdup.diagnose;

import dev.holdup.observe.Need;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.site.CallStack;
import dev.holdup.state.ThreadState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stacks of the waits that a deadlock rests on, each taken once and kept while it is used. */
final class WaitStacks {
  private record WaitId(long thread, long since) {
    static WaitId of(Waiter waiter) {
      return new WaitId(waiter.thread().id(), waiter.since());
    }
  }

  private final ThreadStacks stacks;
  private Map<WaitId, CallStack> before = new HashMap<>();
  private Map<WaitId, CallStack> current = new HashMap<>();

  WaitStacks(ThreadStacks stacks) {
    this.stacks = stacks;
  }

  void beginPass() {
    before = current;
    current = new HashMap<>();
  }

  /** Takes the stacks that these waiters lack, all in one look. */
  void take(List<Waiter> waiters) {
    List<Waiter> lacking = waiters.stream().filter(waiter -> of(waiter) == null).toList();
    Map<ThreadState, CallStack> taken =
        stacks.of(lacking.stream().map(Waiter::thread).distinct().toList(), Need.EVIDENCE);
    for (Waiter waiter : lacking) {
      current.computeIfAbsent(WaitId.of(waiter), any -> taken.get(waiter.thread()));
    }
  }

  @Nullable CallStack of(Waiter waiter) {
    return waiter.stack() != null
        ? waiter.stack()
        : current.computeIfAbsent(WaitId.of(waiter), before::get);
  }
}
