package dev.holdup.scan.follow;

import dev.holdup.libraries.adapter.CallQueue;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.libraries.jdk.Futures;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the queued call of a {@link CallQueue} that a parked thread waits for, and the threads
 * whose calls are ahead of it. Callbacks complete futures by hand, so that tie is never firm. One
 * serves one pass.
 */
final class QueuedCalls {
  /** The calls of one pool that have the same threads in their way. No key stands for all. */
  private record Line(@Nullable Integer key, boolean needed) {}

  private final GraphDraft graph;
  private final Callbacks callbacks;

  /** For each full pool with calls from before an attach, the threads that seem to run them. */
  private final IdentityHashMap<LimitReading, List<ThreadState>> guessed = new IdentityHashMap<>();

  /** By the waiter's blocker, and filled only once a waiter needs it. */
  private @Nullable IdentityHashMap<Object, Resource> targets;

  QueuedCalls(GraphDraft graph, Futures futures) {
    this.graph = graph;
    this.callbacks = new Callbacks(futures);
  }

  /** Returns the threads that seem to run calls which no hook saw, and puts them in the graph. */
  List<ThreadState> guessRunners(EarlierThreads earlier) {
    for (LimitReading reading : graph.limits) {
      CallQueue queue = queueIfFull(reading);
      if (queue != null && reading.counts().holdersUnknown()) {
        List<ThreadState> threads = earlier.likelyUnder(queue::runsIn, graph.now);
        guessed.put(reading, threads);
        for (Resource lock : graph.contended) {
          if (reading.limit().equals(lock.limit())) {
            threads.forEach(
                one ->
                    lock.guesses().add(Holder.inTheWay(one, reading.stats(), HoldState.GUESSED)));
          }
        }
      }
    }
    return guessed.values().stream().flatMap(List::stream).toList();
  }

  /** Null if no queued call's callback leads to this blocker. */
  @Nullable Resource target(Object blocker) {
    if (targets == null) {
      IdentityHashMap<Object, Resource> all = new IdentityHashMap<>();
      graph.limits.forEach(reading -> addTargets(reading, all));
      targets = all;
    }
    return targets.get(blocker);
  }

  private static @Nullable CallQueue queueIfFull(LimitReading reading) {
    return reading.counts().exhausted() > 0
            && reading.limit() instanceof PoolLimit pool
            && pool.adapter instanceof CallQueue queue
        ? queue
        : null;
  }

  private void addTargets(LimitReading reading, IdentityHashMap<Object, Resource> all) {
    List<CallQueue.Queued> calls = queued(reading);
    Map<Line, Optional<Resource>> lines = new HashMap<>();
    for (CallQueue.Queued call : calls) {
      callbacks.waitersOf(
          call.callback(),
          (blocker, needed) ->
              lines
                  .computeIfAbsent(
                      new Line(call.behindItsKey() ? call.key() : null, needed),
                      any -> ahead(reading, call, needed, calls.size()))
                  .ifPresent(target -> all.putIfAbsent(blocker, target)));
    }
  }

  private static List<CallQueue.Queued> queued(LimitReading reading) {
    CallQueue queue = queueIfFull(reading);
    Object pool = reading.limit().get();
    try {
      return queue == null || pool == null ? List.of() : queue.queued(pool);
    } catch (UnknownShape e) {
      ((PoolLimit) reading.limit()).adapter.cannotRead(e);
      return List.of();
    }
  }

  /** Empty unless every call that could make room for this one has a known thread. */
  private Optional<Resource> ahead(
      LimitReading reading, CallQueue.Queued call, boolean needed, long queued) {
    List<Holder> holders =
        call.behindItsKey() ? reading.limit().holders(call.key(), graph.now) : reading.holders();
    Set<ThreadState> threads = new LinkedHashSet<>();
    holders.stream()
        .filter(holder -> holder.state() == HoldState.AT_WORK)
        .flatMap(holder -> Stream.ofNullable(holder.thread()))
        .forEach(threads::add);
    Certainty certainty = needed ? Certainty.LIKELY : Certainty.LOOSE;
    if (threads.addAll(guessed.getOrDefault(reading, List.of()))) {
      certainty = Certainty.GUESSED;
    }
    return threads.size() < call.inItsWay()
        ? Optional.empty()
        : Optional.of(
            Resource.behind(
                List.copyOf(threads), reading.stats(), Reason.CALL_QUEUED, certainty, queued));
  }
}
