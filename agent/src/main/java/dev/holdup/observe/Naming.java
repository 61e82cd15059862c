package dev.holdup.observe;

import dev.holdup.library.JdkCode;
import dev.holdup.model.Kind;
import dev.holdup.model.Outcome;
import dev.holdup.permits.WatchedSemaphore;
import dev.holdup.record.Event;
import dev.holdup.record.Recording;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Site.Operation;
import dev.holdup.site.SiteFinder;
import dev.holdup.state.PolledWait;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Names a lock from the stack of a thread that waits for it, where no hook has. */
public final class Naming {
  private final Recording recording;
  private final SiteFinder finder;
  private final Set<String> scanned = new HashSet<>();

  public Naming(Recording recording, SiteFinder finder) {
    this.recording = recording;
    this.finder = finder;
  }

  /**
   * The place in a parked thread's stack that asked for the lock. Null if the thread had moved on
   * by the time that the stack was taken.
   */
  @Nullable Place queuedAt(CallStack stack, Kind kind) {
    boolean inLock = false;
    for (StackTraceElement frame : stack.frames()) {
      inLock |= JdkCode.isWatchedLock(frame.getClassName());
      if (!JdkCode.isLockMachinery(frame.getClassName())) {
        Operation operation = kind == Kind.SEMAPHORE ? Operation.ACQUIRE : Operation.LOCK;
        return inLock && isWatched(frame) ? recording.places.at(frame, null, -1, operation) : null;
      }
    }
    return null;
  }

  private boolean isWatched(StackTraceElement frame) {
    if (!JdkCode.isClass(frame.getClassName())) {
      return recording.tuning.scope().covers(frame.getClassName());
    }
    if (scanned.add(frame.getClassName())) {
      finder.scanJdkClass(frame.getClassName());
    }
    return true;
  }

  /**
   * The monitor site that a frame is blocked at, or inside of. Null unless its class file shows a
   * monitor there: a stack may have been taken when its thread had moved on.
   *
   * @param passed how many of the frame's own monitors to go past, asked only if that decides it
   */
  @Nullable Place monitorIn(StackTraceElement frame, IntSupplier passed) {
    if (!isWatched(frame)) {
      return null;
    }
    List<Place> before = new ArrayList<>(recording.places.in(frame, Operation.METHOD));
    before.addAll(recording.places.in(frame, Operation.BLOCK));
    int line = frame.getLineNumber();
    before.removeIf(place -> line >= 0 && place.site.line() > line);
    if (before.isEmpty()) {
      return null;
    }
    before.sort((one, other) -> Integer.compare(one.site.line(), other.site.line()));
    Place last = before.get(before.size() - 1);
    before.removeIf(place -> !place.site.descriptor().equals(last.site.descriptor()));
    // The interpreter shows a blocked thread at the instruction after the one that it is blocked
    // at, which may be the start of the next block.
    boolean ambiguous = before.size() > 1 && (line < 0 || last.site.line() == line);
    return ambiguous ? before.get(Math.min(passed.getAsInt(), before.size() - 1)) : last;
  }

  /** Gives a wait its place and its totals. */
  void name(Wait wait, @Nullable Place at) {
    Kind kind = wait.request.kind();
    Object lock = wait.request.lock();
    if (at == null || !recording.tuning.kinds().contains(kind)) {
      return;
    }
    String type =
        wait instanceof PolledWait polled && polled.monitor() instanceof MonitorId id
            ? id.type()
            : null;
    Place place = recording.places.lockingOneOf(at, type);
    boolean jdk = JdkCode.isClass(place.site.className());
    WatchedSemaphore semaphore = null;
    if (lock != null && kind == Kind.SEMAPHORE && !jdk) {
      semaphore = recording.semaphores.get(lock);
      semaphore =
          semaphore == null ? recording.semaphores.found(lock, place, null, false, 0) : semaphore;
    }
    LockStats stats = semaphore != null ? semaphore.stats() : stats(place, kind);
    if (stats != null
        && !stats.options.ignore()
        && (semaphore == null || semaphore.role().isCounted())) {
      if (!jdk && kind != Kind.SEMAPHORE) {
        stats.use(true);
      }
      wait.name(stats, place);
    }
  }

  /** Null if this kind of lock is not watched. */
  @Nullable LockStats stats(Place place, Kind kind) {
    return recording.tuning.kinds().contains(kind) ? place.stats(kind) : null;
  }

  /** Records a wait that no hook saw end. How it ended is not known. */
  void record(ThreadState thread, Wait wait, long start, long end) {
    LockStats stats = wait.stats();
    if (stats != null && !wait.isReentering()) {
      Call call = new Call(thread.name(), wait.place(), wait.stack(), null);
      recording.timings.observed(
          new Event.SlowWait(stats, start, end, Outcome.ACQUIRED, call, wait.behind()));
    }
  }

  /** Names and records a wait for one of the JDK's own locks. */
  public void record(Event.JdkWait wait) {
    CallStack stack = wait.call().stack();
    Place place = stack == null ? null : queuedAt(stack, wait.kind());
    LockStats stats = place == null ? null : stats(place, wait.kind());
    if (stats != null) {
      if (wait.outcome() != Outcome.ACQUIRED) {
        stats.failed(wait.outcome());
      }
      recording.timings.observed(
          new Event.SlowWait(stats, wait.start(), wait.end(), wait.outcome(), wait.call(), null));
    }
  }

  /** What a parked thread's stack says it asked for: a read-write lock's blocker does not. */
  static Kind askedFor(Kind blocker, CallStack stack) {
    return blocker == Kind.WRITE_LOCK && has(stack, "ReentrantReadWriteLock$ReadLock")
        ? Kind.READ_LOCK
        : blocker;
  }

  /** Whether the thread is taking a lock back on its way out of a wait. */
  static boolean isReentering(CallStack stack) {
    return has(stack, "$ConditionObject") || isInObjectWait(stack.frames());
  }

  static boolean isInObjectWait(StackTraceElement[] frames) {
    return frames.length > 0 && frames[0].getClassName().equals(Object.class.getName());
  }

  private static boolean has(CallStack stack, String typeEnding) {
    for (StackTraceElement frame : stack.frames()) {
      if (!JdkCode.isLockMachinery(frame.getClassName())) {
        return false;
      }
      if (frame.getClassName().endsWith(typeEnding)) {
        return true;
      }
    }
    return false;
  }
}
