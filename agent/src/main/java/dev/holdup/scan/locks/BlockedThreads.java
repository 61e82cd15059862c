package dev.holdup.scan.locks;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.hooks.Hooks;
import dev.holdup.scan.jvm.JvmMonitors;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.Effort;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.threads.MonitorId;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what the threads that a poll found blocked are blocked on. The JVM says which monitor
 * it is, and one waiter's stack gives the name for all the waiters of that monitor.
 */
public final class BlockedThreads {
  /** How long one thread's place may stand for that of another on the same monitor. */
  private static final long BORROW = Clock.SECONDS;

  /** A wait that is younger will probably be over before the JVM has answered. */
  private static final long YOUNGEST = 5 * Clock.MILLIS;

  /** So many threads are asked about in any round, and a census asks about the rest. */
  private static final int ASKED_A_ROUND = 64;

  private static final Comparator<Blocked> LONGEST_UNASKED =
      Comparator.comparingLong((Blocked one) -> one.pending.askedAt())
          .thenComparingLong(one -> one.pending.since);

  record Blocked(ThreadState state, Thread thread, PolledWait pending) {}

  private record Name(@Nullable Place place, long time) {}

  private final Places places;
  private final Names names;
  private final Clock clock;
  private final WaitNames waitNames;
  private final ShortWaits shortWaits;
  private final UnhookedWaits unhooked;
  private final ThreadStacks stacks;
  private final Map<MonitorId, Name> known = new HashMap<>();

  public BlockedThreads(
      Places places,
      Names names,
      Clock clock,
      WaitNames waitNames,
      ShortWaits shortWaits,
      UnhookedWaits unhooked,
      ThreadStacks stacks) {
    this.places = places;
    this.names = names;
    this.clock = clock;
    this.waitNames = waitNames;
    this.shortWaits = shortWaits;
    this.unhooked = unhooked;
    this.stacks = stacks;
  }

  /** Gives as many of the waits as it can afford their monitors and their names. */
  void examine(List<Blocked> all, long now, Effort effort) {
    Set<MonitorId> contended = new HashSet<>();
    List<Blocked> due = new ArrayList<>();
    for (Blocked one : all) {
      PolledWait wait = one.pending;
      contended.add(wait.monitor());
      if (wait.isDueForALook(now) || (wait.stats() == null && now - wait.since >= YOUNGEST)) {
        due.add(one);
      }
    }
    known
        .entrySet()
        .removeIf(
            name -> now - name.getValue().time > BORROW && !contended.contains(name.getKey()));
    if (places.areComplete()) {
      identify(due, now, effort);
      name(due, now);
      shortWaits.sample(all, stacks, now);
    }
  }

  private void identify(List<Blocked> due, long now, Effort effort) {
    due.sort(LONGEST_UNASKED);
    int asked = 0;
    for (Blocked one : due) {
      boolean owed =
          effort == Effort.CENSUS && one.pending.askedAt() == 0 && clock.now() - now < effort.slice;
      if (asked++ >= ASKED_A_ROUND && !owed) {
        break;
      }
      identify(one.thread, one.pending, now);
    }
  }

  private static void identify(Thread thread, PolledWait wait, long now) {
    wait.askedAt(now);
    boolean identified = wait.monitor() != null;
    JvmMonitors.Blockage blockage =
        identified && Hooks.isVirtual(thread) ? null : JvmMonitors.blockage(thread);
    if (blockage == null) {
      return;
    }
    if (identified && wait.blockedCount() != blockage.count()) {
      // Where no hook ends a wait, one that follows closely looks like the same.
      wait.supersede(blockage.count());
    } else {
      wait.identify(blockage.monitor(), blockage.count());
    }
  }

  private void name(List<Blocked> due, long now) {
    List<Blocked> unseen = new ArrayList<>();
    for (Blocked one : due) {
      PolledWait wait = one.pending;
      if (wait.askedAt() != 0
          && wait.stack() == null
          && !wait.isReentering()
          && !wait.isSuperseded()) {
        Captured before = unhooked.takeBlocked(one.state);
        if (before != null) {
          name(one, before.stack(), before::heldInTopFrame, now);
        } else {
          unseen.add(one);
        }
      }
    }
    unseen.sort(Comparator.comparingLong(one -> one.pending.since));
    takeStacks(unseen, now);
    for (Blocked one : unseen) {
      PolledWait wait = one.pending;
      Name borrowed = wait.stack() == null ? known.get(wait.monitor()) : null;
      if (borrowed != null) {
        waitNames.name(wait, borrowed.place);
        wait.name(wait.stats(), now - wait.since < BORROW ? wait.place() : null);
      } else if (wait.stack() == null && wait.monitor() != null) {
        // Stacks are scarce, and with thousands of monitors the class is often name enough.
        waitNames.name(wait, places.namesakeOf(wait.monitor().type()));
        wait.name(wait.stats(), null);
      }
    }
  }

  /** First one waiter of each monitor with no name; else those whose borrowed place is too old. */
  private void takeStacks(List<Blocked> unseen, long now) {
    Map<ThreadState, Blocked> nameless = new LinkedHashMap<>();
    Map<ThreadState, Blocked> placeless = new LinkedHashMap<>();
    Set<MonitorId> represented = new HashSet<>();
    for (Blocked one : unseen) {
      MonitorId monitor = one.pending.monitor();
      Name name = known.get(monitor);
      boolean first = monitor == null || represented.add(monitor);
      if (name == null) {
        if (first && nameless.size() < ThreadStacks.BATCH) {
          nameless.put(one.state, one);
        }
      } else if (placeless.size() < ThreadStacks.BATCH
          && (now - one.pending.since >= BORROW || (first && now - name.time >= BORROW))) {
        placeless.put(one.state, one);
      }
    }
    Map<ThreadState, Blocked> wanted = nameless.isEmpty() ? placeless : nameless;
    Map<ThreadState, CallStack> taken =
        stacks.of(wanted.keySet(), nameless.isEmpty() ? Need.WAITER : Need.NAME);
    Map<ThreadState, JvmMonitors.Owned> owned = new HashMap<>();
    taken.forEach(
        (state, stack) ->
            name(
                Objects.requireNonNull(wanted.get(state)),
                stack,
                () -> {
                  // Seldom needed, and then asked for all of them in one pause.
                  if (owned.isEmpty()) {
                    owned.putAll(stacks.unrationedMonitors(List.copyOf(taken.keySet())));
                  }
                  return owned.getOrDefault(state, JvmMonitors.Owned.NOTHING).inTopFrame();
                },
                now));
  }

  private void name(Blocked one, CallStack stack, IntSupplier heldInTopFrame, long now) {
    PolledWait wait = one.pending;
    if (stack.frames().length == 0 || !isStillBlocked(one.thread, wait, stack)) {
      return;
    }
    wait.stack(stack);
    // A wait for one of the agent's own monitors counts no more than a re-entry does.
    wait.reentering(WaitNames.isReentering(stack) || stack.isInAgent());
    if (!wait.isReentering()) {
      Place place = names.monitorIn(stack.frames()[0], heldInTopFrame);
      waitNames.name(wait, place);
      MonitorId monitor = wait.monitor();
      if (monitor != null) {
        known.put(monitor, new Name(place, now));
      }
    }
  }

  /** Whether the stack is of this wait: the thread may have run, and blocked again, meanwhile. */
  private static boolean isStillBlocked(Thread thread, PolledWait wait, CallStack stack) {
    if (wait.monitor() == null || wait.blockedCount() < 0) {
      boolean running = stack.frames()[0].isNativeMethod() && !WaitNames.isReentering(stack);
      return !running && ThreadInternals.state(thread) == Thread.State.BLOCKED;
    }
    JvmMonitors.Blockage again = JvmMonitors.blockage(thread);
    return again != null && again.count() == wait.blockedCount();
  }
}
