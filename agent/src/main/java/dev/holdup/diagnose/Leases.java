package dev.holdup.diagnose;

import dev.holdup.observe.Need;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.site.CallStack;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a permit that leaked behind a wrapper from one that is still wanted. On a busy thread both
 * have the same history as taking each lease before closing the last. What differs is whether the
 * method that asked for the permit, and would have given it back, is still on the thread's stack.
 */
final class Leases {
  private record Lease(long thread, long since) {}

  private final ThreadStacks stacks;
  private final Map<ThreadState, Optional<CallStack>> looks = new HashMap<>();
  private final Set<ThreadState> seen = new LinkedHashSet<>();
  private final Set<ThreadState> missed = new LinkedHashSet<>();
  private Set<Lease> outlivedBefore = new HashSet<>();
  private Set<Lease> outlived = new HashSet<>();

  Leases(ThreadStacks stacks) {
    this.stacks = stacks;
  }

  void beginPass() {
    looks.clear();
    // One look for all that the last pass asked about, and first those that it could not afford.
    Set<ThreadState> wanted = new LinkedHashSet<>(missed);
    wanted.addAll(seen);
    stacks.of(wanted, Need.EVIDENCE).forEach((thread, now) -> looks.put(thread, Optional.of(now)));
    missed.clear();
    seen.clear();
    outlivedBefore = outlived;
    outlived = new HashSet<>();
  }

  /**
   * One sight of the thread outside that method is enough, and is remembered.
   *
   * @param callers the methods that are known to call both an acquire and its release
   */
  boolean hasOutlivedItsCaller(Holder holder, List<StackTraceElement> callers) {
    ThreadState thread = holder.thread();
    if (thread == null || thread.hasEnded()) {
      return !holder.isOver();
    }
    Lease lease = new Lease(thread.id(), holder.since());
    // The thread may have returned the permit, and then left, since the scan.
    boolean gone =
        outlivedBefore.contains(lease)
            || (isOutside(thread, holder.stack(), callers) && !holder.isOver());
    if (gone) {
      outlived.add(lease);
    }
    return gone;
  }

  private boolean isOutside(
      ThreadState thread, @Nullable CallStack acquire, List<StackTraceElement> callers) {
    // Of a hold with no stack, any of them may be the caller.
    List<StackTraceElement> its =
        acquire == null
            ? callers
            : Arrays.stream(acquire.frames())
                .filter(frame -> CallStack.isAmong(frame, callers))
                .limit(1)
                .toList();
    Optional<CallStack> look =
        looks.computeIfAbsent(thread, any -> Optional.ofNullable(stacks.of(thread, Need.EVIDENCE)));
    (look.isPresent() ? seen : missed).add(thread);
    return look.filter(CallStack::isWhole)
        .map(now -> Arrays.stream(now.frames()).noneMatch(frame -> CallStack.isAmong(frame, its)))
        .orElse(false);
  }
}
