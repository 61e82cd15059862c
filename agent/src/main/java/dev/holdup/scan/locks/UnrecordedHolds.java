package dev.holdup.scan.locks;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.Effort;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds who holds a wanted lock when no hook has recorded that: the lock is hot, and held by way of
 * a token, or it was taken before an attach, or it is the JDK's own. The lock itself knows the
 * thread, and the thread's stack shows the place. From then on the hooks watch for that hold's end.
 */
public final class UnrecordedHolds {
  /** A wait that is younger will probably end before a stack could be taken. */
  private static final long EXAMINE_AFTER = 10 * Clock.MILLIS;

  private final ThreadTable threads;
  private final Places places;
  private final StatsTable table;
  private final Clock clock;
  private final ThreadStacks stacks;
  private final AllThreads jvmThreads = new AllThreads();

  /** When this round stops looking for readers, for which every thread has to be asked. */
  private long readersUntil;

  public UnrecordedHolds(
      ThreadTable threads, Places places, StatsTable table, Clock clock, ThreadStacks stacks) {
    this.threads = threads;
    this.places = places;
    this.table = table;
    this.clock = clock;
    this.stacks = stacks;
  }

  void beginRound(Effort effort) {
    readersUntil = effort == Effort.GLANCE ? 0 : clock.now() + effort.slice;
  }

  /**
   * The holders of the lock beyond those that are known.
   *
   * @param named the lock's name, under any of its kinds
   * @param wanted since when another thread has wanted it
   */
  List<Holder> of(Object sync, @Nullable LockStats named, List<Holder> known, long wanted) {
    Kind kind = SyncInternals.kindOf(sync);
    long now = clock.now();
    boolean examine = named != null && named.hasHolds() && now - wanted >= EXAMINE_AFTER;
    List<Holder> found = new ArrayList<>();
    Thread owner = kind == null || kind == Kind.SEMAPHORE ? null : Syncs.owner(sync);
    if (kind != null && owner != null && known.stream().noneMatch(one -> one.kind() == kind)) {
      add(found, owner, sync, stats(named, kind), kind, examine);
    }
    long counted =
        known.stream().filter(one -> one.kind() == Kind.READ_LOCK).mapToLong(Holder::count).sum();
    if (kind == Kind.WRITE_LOCK
        && now < readersUntil
        && examine
        && SyncInternals.holdCount(sync, Kind.READ_LOCK) > counted) {
      Set<Long> readers = knownReaders(known);
      jvmThreads.forEach(
          thread -> {
            if (SyncInternals.holdCount(sync, Kind.READ_LOCK, thread) > 0
                && !readers.contains(Hooks.id(thread))) {
              add(found, thread, sync, stats(named, Kind.READ_LOCK), Kind.READ_LOCK, true);
            }
          });
    }
    return found;
  }

  private static Set<Long> knownReaders(List<Holder> known) {
    Set<Long> ids = new HashSet<>();
    for (Holder one : known) {
      if (one.kind() == Kind.READ_LOCK && one.thread() != null) {
        ids.add(one.thread().id());
      }
    }
    return ids;
  }

  private @Nullable LockStats stats(@Nullable LockStats named, Kind kind) {
    if (named == null || named.kind == kind || !named.hasHolds()) {
      return named;
    }
    LockStats other = table.named(named.key, kind);
    other.use(true);
    return other;
  }

  private void add(
      List<Holder> found,
      Thread thread,
      Object sync,
      @Nullable LockStats stats,
      Kind kind,
      boolean examine) {
    boolean alive = thread.isAlive();
    ThreadState state = alive ? threads.of(thread) : threads.peek(thread);
    Place inCell = kind == Kind.READ_LOCK ? null : places.get(Cells.site(sync, thread));
    Hold hold =
        examine && stats != null && state != null ? follow(state, sync, stats, inCell) : null;
    // Read last, since the thread may have unlocked and then ended.
    int count = SyncInternals.holdCount(sync, kind, thread);
    long now = clock.now();
    if (hold != null && count > 0) {
      found.add(Holder.of(hold, sync, count));
    } else if (hold != null) {
      hold.end();
    } else if (count > 0 && alive == (state != null)) {
      // A thread that has ended, and still has its state, is the sweep's to report.
      String name = ThreadState.nameOf(thread);
      found.add(
          new Holder(
              state,
              name,
              null,
              sync,
              kind,
              count,
              now,
              stats,
              inCell,
              null,
              HoldState.LOCKED,
              true));
    }
  }

  private @Nullable Hold follow(
      ThreadState thread, Object sync, LockStats stats, @Nullable Place known) {
    CallStack stack = stacks.of(thread, Need.NAME);
    if (stack == null) {
      return null;
    }
    Place place = known != null ? known : placeIn(stack, stats);
    Hold hold = Hold.found(new Hold.Start(thread, sync, stats, place, clock.now(), 0));
    hold.stack(place == null ? null : Where.acquireIn(stack, place));
    int cell = Cells.of(sync);
    Cells.watch(cell, 1);
    hold.watching(cell);
    thread.found(
        Stream.concat(Arrays.stream(thread.found()).filter(one -> !one.isOver()), Stream.of(hold))
            .toArray(Hold[]::new));
    return hold;
  }

  /** The last line before its frame's own that takes this lock, in the outermost frame with one. */
  private @Nullable Place placeIn(CallStack stack, LockStats stats) {
    Place outermost = null;
    for (StackTraceElement frame : stack.frames()) {
      for (Place place : places.in(frame, Operation.LOCK)) {
        boolean passed = frame.getLineNumber() < 0 || place.site.line() <= frame.getLineNumber();
        outermost = passed && place.site.lock().equals(stats.key) ? place : outermost;
      }
    }
    return outermost;
  }
}
