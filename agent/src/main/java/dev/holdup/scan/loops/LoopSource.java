package dev.holdup.scan.loops;

import dev.holdup.base.budget.Need;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.LoopBlock;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.scan.loops.LoopPoll.Loop;
import dev.holdup.scan.loops.LoopPoll.Standstill;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the stacks of the event loops that the {@link LoopPoll} finds standing still, and adds
 * those that are blocked to the graph. One stack serves a whole standstill. For the watchdog alone.
 */
public final class LoopSource implements GraphSource {
  /** A loop that is blocked for this long holds its connections up. */
  private static final long LONG = Clock.SECONDS;

  /** The most time of earlier standstills, which got no stack, that one stack may stand for. */
  private static final long MOST_UNSEEN = 250 * Clock.MILLIS;

  private static final int SECONDS_AN_OVERDUE_LOOK = 10;

  /** What the stacks have shown of one loop. */
  private static final class Seen {
    /** The start of the standstill that the latest stack is of. */
    long standstill;

    Blocking blocking = Blocking.NONE;
    @Nullable Spot spot;

    final UnchargedTime parked = new UnchargedTime();
    final UnchargedTime runnable = new UnchargedTime();

    /** Since when every stack has shown it blocked, and no poll has found it free; or zero. */
    long blockedSince;

    /** When it was last known to be blocked. */
    long blocked;

    UnchargedTime time(Standstill still) {
      return still.parked() ? parked : runnable;
    }
  }

  /** Where a loop was blocked. */
  private record Spot(ExecutorLimit group, ThreadState thread, CallStack stack, boolean monitor) {}

  private final LoopPoll poll;
  private final StackCache stacks;
  private final Clock clock;
  private final Consumer<ExecutorLimit> namer;
  private final Map<Loop, Seen> seen = new HashMap<>();
  private final Map<Spot, Long> charged = new LinkedHashMap<>();

  /**
   * On a busy machine healthy loops stand still all the time, in the queue for a processor. Once
   * this many stacks have shown only that, runnable loops must stand for longer to get one.
   */
  private final RateLimit inVain = new RateLimit(2, 20);

  /** Such a look may overdraw the pauses, so this is on a clock that runs slow. */
  private final RateLimit overdue = new RateLimit(1, 10);

  private long waryUntil;

  /**
   * Makes one.
   *
   * @param namer gives a group its name now, since it may end before the next inspection
   */
  public LoopSource(LoopPoll poll, StackCache stacks, Clock clock, Consumer<ExecutorLimit> namer) {
    this.poll = poll;
    this.stacks = stacks;
    this.clock = clock;
    this.namer = namer;
  }

  /** Accounts for the standstills that are new. Returns whether any loop was blocked. */
  public boolean look() {
    long now = clock.now();
    Map<Loop, Standstill> unexplained = new LinkedHashMap<>();
    boolean any = false;
    for (Loop loop : poll.loops()) {
      Standstill still = loop.standstill;
      Seen its = seen.computeIfAbsent(loop, first -> new Seen());
      if (still == null) {
        continue;
      }
      its.time(still).add(still);
      if (its.time(still).nanos() == 0) {
        continue;
      }
      if (still.since() == its.standstill) {
        any |= charge(loop, its, still);
      } else if (isWorthAStack(loop, still, now)) {
        unexplained.put(loop, still);
      }
    }
    if (!unexplained.isEmpty()) {
      take(unexplained, (loop, still) -> true, Need.LOOP);
      if (unexplained.entrySet().stream()
              .anyMatch(one -> isOverdue(one.getKey(), one.getValue(), now))
          && overdue.take(now / SECONDS_AN_OVERDUE_LOOK)) {
        take(unexplained, (loop, still) -> true, Need.ROOT);
      }
      // Nothing else would show that these are the roots of a stall.
      take(
          unexplained,
          (loop, still) -> !still.mayBeIdle() && now - still.since() >= LONG,
          Need.ROOT);
    }
    for (Map.Entry<Loop, Standstill> one : unexplained.entrySet()) {
      any |= explain(one.getKey(), one.getValue(), now);
    }
    return any;
  }

  private void take(Map<Loop, Standstill> loops, BiPredicate<Loop, Standstill> which, Need need) {
    stacks.take(
        loops.entrySet().stream()
            .filter(one -> which.test(one.getKey(), one.getValue()))
            .map(one -> new Wanted(one.getKey().thread, one.getValue().since())),
        need);
  }

  /** Whether the usual ration has left it without a stack for as much time as one can stand for. */
  private boolean isOverdue(Loop loop, Standstill still, long now) {
    Seen its = seen.get(loop);
    return its != null
        && (still.mayBeIdle()
            ? now - still.since() >= LONG
            : its.time(still).nanos() >= MOST_UNSEEN)
        && stacks.of(new Wanted(loop.thread, still.since())) == null;
  }

  private boolean isWorthAStack(Loop loop, Standstill still, long now) {
    return goesOn(loop, still)
        && (still.parked() || now >= waryUntil || now - still.since() >= LONG / 2);
  }

  private static boolean goesOn(Loop loop, Standstill still) {
    Thread thread = loop.thread.get();
    return thread != null && CpuTime.of(thread) == still.cpu();
  }

  private boolean explain(Loop loop, Standstill still, long now) {
    CallStack stack = stacks.of(new Wanted(loop.thread, still.since()));
    Thread thread = loop.thread.get();
    Seen its = seen.get(loop);
    if (stack == null || thread == null || its == null) {
      return false;
    }
    boolean monitor = still.parked() && ThreadInternals.state(thread) == Thread.State.BLOCKED;
    its.standstill = still.since();
    its.blocking = Blocking.of(stack, monitor, loop.group.adapter);
    its.spot = new Spot(loop.group, loop.thread, stack, monitor);
    // If the thread has moved meanwhile, the stack is only a sample of where it goes.
    long known = goesOn(loop, still) ? clock.age(still.since(), still.seen()) : 0;
    its.time(still).limitTo(known + (still.mayBeIdle() ? 2 * Clock.LONGEST : MOST_UNSEEN));
    if (its.blocking != Blocking.ALWAYS && !inVain.take(now)) {
      waryUntil = now + LONG / 2;
    }
    return charge(loop, its, still);
  }

  /** Gives the time that is not charged yet to the latest stack, if that shows a block. */
  private boolean charge(Loop loop, Seen its, Standstill still) {
    Spot spot = its.spot;
    if (its.blocking == Blocking.NONE || spot == null) {
      loop.harmless = still.since();
      its.time(still).limitTo(0);
      its.blockedSince = 0;
      its.spot = null;
      return false;
    } else if (clock.age(still.since(), still.seen()) < its.blocking.shortest) {
      return false;
    }
    if (loop.group.statsIfNamed() == null) {
      namer.accept(loop.group);
    }
    charged.merge(spot, its.time(still).take(), Long::sum);
    its.blockedSince = isBlocked(loop, its, still.seen()) ? its.blockedSince : still.since();
    its.blocked = still.seen();
    return true;
  }

  private boolean isBlocked(Loop loop, Seen its, long now) {
    return its.blockedSince > loop.lastFree && clock.age(its.blocked, now) < LONG;
  }

  @Override
  public void addTo(GraphDraft graph) {
    if (graph.isGlance()) {
      return;
    }
    look();
    seen.keySet().retainAll(new HashSet<>(poll.loops()));
    charged.forEach(
        (spot, nanos) -> {
          LockStats group = spot.group.statsIfNamed();
          if (group != null) {

            graph.loopBlocks.add(
                new LoopBlock(group, spot.thread, spot.stack, doing(spot, graph), nanos));
          }
        });
    charged.clear();
    addBlockedNow(graph);
  }

  private static String doing(Spot spot, GraphDraft graph) {
    if (spot.monitor) {
      return "waiting for a monitor";
    }
    return Blocking.isAtALock(spot.stack)
        ? "waiting for a lock"
        : Activity.doing(spot.stack, spot.thread, graph.holders).words();
  }

  /** A group's blocked loops are in the way of their connections, whatever its others do. */
  private void addBlockedNow(GraphDraft graph) {
    Map<ExecutorLimit, List<Holder>> byGroup = new LinkedHashMap<>();
    seen.forEach(
        (loop, its) -> {
          LockStats group = loop.group.statsIfNamed();
          if (group != null
              && isBlocked(loop, its, graph.now)
              && clock.age(its.blockedSince, its.blocked) >= LONG) {
            graph.blockedLoops.merge(group, its.blockedSince, Math::min);
            byGroup
                .computeIfAbsent(loop.group, first -> new ArrayList<>())
                .add(Holder.inTheWay(loop.thread, group, HoldState.AT_WORK));
          }
        });
    byGroup.forEach(
        (group, threads) -> {
          group.busy(threads);
          graph.followed.add(Resource.servers(group));
        });
  }
}
