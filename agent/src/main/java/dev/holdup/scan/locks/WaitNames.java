package dev.holdup.scan.locks;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.libraries.JdkCode;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Names and records the waits that no hook has named, or has seen end. */
public final class WaitNames {
  private final Set<Kind> kinds;
  private final Places places;
  private final Names names;
  private final SemaphoreTable semaphores;
  private final Timings timings;
  private final Events events;

  public WaitNames(
      Set<Kind> kinds,
      Places places,
      Names names,
      SemaphoreTable semaphores,
      Timings timings,
      Events events) {
    this.events = events;
    this.kinds = kinds;
    this.places = places;
    this.names = names;
    this.semaphores = semaphores;
    this.timings = timings;
  }

  /** Gives a wait its place and its totals. */
  void name(Wait wait, @Nullable Place at) {
    Kind kind = wait.request.kind();
    Object lock = wait.request.lock();
    if (at == null || !kinds.contains(kind)) {
      return;
    }
    String type =
        wait instanceof PolledWait polled && polled.monitor() != null
            ? polled.monitor().type()
            : null;
    Place place = places.lockingOneOf(at, type);
    boolean jdk = JdkCode.isClass(place.site.className());
    SemaphoreLimit semaphore = null;
    if (lock != null && kind == Kind.SEMAPHORE && !jdk) {
      semaphore = semaphores.find(lock);
      semaphore = semaphore == null ? semaphores.found(lock, place, null, false, 0) : semaphore;
    }
    LockStats stats = semaphore != null ? semaphore.stats() : stats(place, kind);
    if (stats != null
        && !stats.options.ignore()
        && (semaphore == null || semaphore.role().isCounted())) {

      wait.name(stats, place);
    }
  }

  /** Null if this kind of lock is not watched. */
  @Nullable LockStats stats(Place place, Kind kind) {
    LockStats stats = kinds.contains(kind) ? place.stats(kind) : null;
    if (stats != null
        && kind != Kind.SEMAPHORE
        && !stats.options.ignore()
        && !JdkCode.isClass(place.site.className())) {
      stats.use(true);
    }
    return stats;
  }

  /** Records a wait that no hook saw end. How it ended is not known. */
  void record(ThreadState thread, Wait wait, long start, long end) {
    LockStats stats = wait.stats();
    if (wait.isReentering()) {
      return;
    }
    Call call = new Call(thread.name(), wait.place(), wait.stack(), null);
    if (stats != null && wait instanceof PolledWait polled && polled.parts() > 1) {
      stats.waits.add((end - start) / polled.parts(), polled.parts());
    } else if (stats != null) {
      timings.observed(
          new Event.SlowWait(stats, start, end, Outcome.ACQUIRED, call, wait.behind()));
    } else if (wait instanceof PolledWait) {
      // It has ended while the watchdog was still reading the class that names it.
      events.add(
          new Event.UnnamedWait(Kind.MONITOR, start, end, Outcome.ACQUIRED, call, wait.behind()));
    }
  }

  /** Names a wait that has ended by its stack, and records it. */
  public void record(Event.UnnamedWait wait) {
    Call call = wait.call();
    CallStack stack = call.stack();
    if (stack == null || stack.frames().length == 0) {
      return;
    }
    Place at =
        wait.kind() == Kind.MONITOR
            ? names.monitorIn(stack.frames()[0], () -> 0)
            : names.queuedAt(stack, wait.kind());
    Place place = at == null ? null : places.lockingOneOf(at, null);
    LockStats stats = place == null ? null : stats(place, wait.kind());
    if (stats != null && !stats.options.ignore()) {
      if (wait.outcome() != Outcome.ACQUIRED) {
        stats.failed(wait.outcome());
      }
      timings.observed(
          new Event.SlowWait(stats, wait.start(), wait.end(), wait.outcome(), call, wait.behind()));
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
    return has(stack, "$ConditionObject") || AllThreads.isInObjectWait(stack.frames());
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
