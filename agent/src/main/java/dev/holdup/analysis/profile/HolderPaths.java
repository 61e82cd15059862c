package dev.holdup.analysis.profile;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The call paths of holders: down to the acquire, and on to where each thread is meanwhile. A few
 * holders are looked at twice a second, and stand for the others that took the lock by the same
 * path.
 */
final class HolderPaths {
  private static final long BETWEEN_LOOKS = 500 * Clock.MILLIS;

  /** An older stack no longer says where its thread is. */
  private static final long USABLE = 10 * Clock.SECONDS;

  /** A hold that is younger will probably be over before a stack could be taken. */
  private static final long YOUNGEST_HOLD = 10 * Clock.MILLIS;

  private static final int LOOKED_AT = 2;
  private static final int MOST_HOLDERS = 16;
  private static final int MOST_REMEMBERED = 64;

  /** A holder's whole path, as a stack from that time showed it. */
  private record Seen(List<String> path, long time) {}

  private record Acquire(@Nullable LockStats lock, List<String> path) {}

  private final StackCache stacks;
  private final CallPaths paths;
  private final Map<Holder.Id, Seen> byHold = new HashMap<>();
  private final Map<Acquire, Seen> byAcquire = new HashMap<>();
  private long nextLook;

  HolderPaths(StackCache stacks, CallPaths paths) {
    this.stacks = stacks;
    this.paths = paths;
  }

  /** The stacks that are due, of the holders that were seen longest ago. */
  Stream<Wanted> due(List<Resource> locks, long now) {
    if (now < nextLook) {
      return Stream.empty();
    }
    nextLook = now + BETWEEN_LOOKS;
    return locks.stream()
        .flatMap(
            lock ->
                lock.holders().stream()
                    .limit(MOST_HOLDERS)
                    .filter(holder -> now - holder.since() >= YOUNGEST_HOLD)
                    .flatMap(holder -> Stream.ofNullable(wanted(holder, now - BETWEEN_LOOKS)))
                    .sorted(Comparator.comparingLong(one -> stacks.taken(one.thread())))
                    .limit(LOOKED_AT));
  }

  private static @Nullable Wanted wanted(Holder holder, long since) {
    ThreadState thread = holder.thread();
    return thread == null || holder.isOver()
        ? null
        : new Wanted(thread, Math.max(since, holder.since()));
  }

  /** One path for each of the first holders that anything is known of. */
  List<List<String>> of(List<Holder> holders, WaitGraph graph) {
    for (Map<?, Seen> known : List.of(byHold, byAcquire)) {
      known
          .values()
          .removeIf(seen -> graph.now() - seen.time > USABLE || known.size() > MOST_REMEMBERED);
    }
    return holders.stream()
        .limit(MOST_HOLDERS)
        .map(holder -> of(holder, graph))
        .filter(path -> !path.equals(CallPaths.UNKNOWN))
        .toList();
  }

  private List<String> of(Holder holder, WaitGraph graph) {
    List<String> acquire = paths.of(holder.stats(), holder.place(), stacks.acquire(holder));
    Wanted wanted = wanted(holder, graph.now() - USABLE);
    CallStack now = wanted == null ? null : stacks.of(wanted);
    if (wanted == null || now == null) {
      return holder.threadHasEnded() ? acquire : standIn(holder.stats(), acquire);
    }
    long taken = stacks.taken(wanted.thread());
    Seen seen = byHold.get(holder.id());
    if (seen == null || seen.time != taken) {
      seen = new Seen(below(acquire, holder, now, graph), taken);
      byHold.put(holder.id(), seen);
      byAcquire.put(new Acquire(holder.stats(), acquire), seen);
      if (holder.kind() == Kind.EXECUTOR) {
        byAcquire.put(new Acquire(holder.stats(), CallPaths.UNKNOWN), seen);
      }
    }
    return seen.path;
  }

  /**
   * For a holder whose thread has not been seen: the path of the last that has, and took the lock
   * in the same way.
   */
  List<String> standIn(@Nullable LockStats lock, List<String> acquire) {
    Seen other = byAcquire.get(new Acquire(lock, acquire));
    return other == null ? acquire : other.path;
  }

  /**
   * Goes on from the innermost method of the acquire that is still running, to the application's
   * innermost frame, the library that it calls, and what that is doing. The path ends at the
   * acquire if the thread has left all those methods.
   */
  private List<String> below(List<String> acquire, Holder holder, CallStack now, WaitGraph graph) {
    List<StackTraceElement> inside =
        now.hasAnyOfTheApplication() ? Where.insideOwn(now) : List.of();
    List<String> calls = new ArrayList<>(paths.of(null, null, now));
    int named = calls.size();
    for (int i = inside.size() - 1; i >= now.jdkFrames(); i--) {
      calls.add(paths.method(inside.get(i)));
    }
    int shared = acquire.size() - 1;
    while (shared >= 0 && !calls.contains(acquire.get(shared))) {
      shared--;
    }
    // Another call on the same line is mostly the thread's next task.
    boolean inCall =
        shared == acquire.size() - 1
            || holder.divergences(now).stream().anyMatch(Divergence::isFurtherDown);
    if (shared < 0 || !inCall || holder.isPipelines()) {
      return acquire;
    }
    int from = calls.lastIndexOf(acquire.get(shared)) + 1;
    List<String> path = new ArrayList<>(acquire.subList(0, shared + 1));
    path.addAll(calls.subList(from, Math.min(calls.size(), Math.max(from, named) + 1)));
    path.add('[' + doing(holder.thread(), now, graph) + ']');
    return List.copyOf(path);
  }

  private static String doing(@Nullable ThreadState thread, CallStack now, WaitGraph graph) {
    return graph.contended().stream()
        .flatMap(lock -> lock.waiters().stream())
        .filter(waiter -> waiter.thread().equals(thread) && waiter.stopsItsThread())
        .flatMap(waiter -> Stream.ofNullable(waiter.stats()))
        .map(stats -> "waiting for " + stats.name)
        .findFirst()
        .orElseGet(() -> Activity.doing(now, thread, graph.holders()).words());
  }
}
