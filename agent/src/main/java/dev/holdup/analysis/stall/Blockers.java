package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The threads in the way of some waiters. */
final class Blockers {
  final Set<ThreadState> threads = new LinkedHashSet<>();

  /** The oldest hold of each thread that is known by one. */
  final Map<ThreadState, Holder> holds = new HashMap<>();

  /** The holds of threads that have ended, or have moved on without them. */
  final List<Holder> abandoned = new ArrayList<>();

  boolean guessed;

  void add(Holder holder, Verdicts verdicts) {
    ThreadState thread = holder.thread();
    if (thread != null
        && holder.hold() == null
        && (holder.state() == HoldState.AT_WORK || holder.state() == HoldState.GUESSED)) {
      threads.add(thread);
      guessed |= holder.state() == HoldState.GUESSED;
    } else if (thread == null
        || thread.hasEnded()
        || verdicts.isLeftBehind(holder)
        || holder.isPipelines()) {
      abandoned.add(holder);
    } else {
      threads.add(thread);
      holds.merge(thread, holder, (one, other) -> one.since() <= other.since() ? one : other);
    }
  }

  void add(Blockers other) {
    threads.addAll(other.threads);
    other.holds.forEach(holds::putIfAbsent);
    abandoned.addAll(other.abandoned);
    guessed |= other.guessed;
  }

  /** When the oldest of these threads' holds began, if any is known. */
  OptionalLong heldSince(List<ThreadState> some) {
    return some.stream()
        .flatMap(thread -> Stream.ofNullable(holds.get(thread)))
        .mapToLong(Holder::since)
        .min();
  }
}
