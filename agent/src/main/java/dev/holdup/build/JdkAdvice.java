package dev.holdup.instrument;

import static dev.holdup.instrument.Bound.Value.ATTEMPT;
import static dev.holdup.instrument.Bound.Value.BOUNDED;
import static dev.holdup.instrument.Bound.Value.FAIR;
import static dev.holdup.instrument.Bound.Value.INTERRUPTED;
import static dev.holdup.instrument.Bound.Value.MODE;
import static dev.holdup.instrument.Bound.Value.OUT_OF_TURN;
import static dev.holdup.instrument.Bound.Value.PATIENT;
import static dev.holdup.instrument.Bound.Value.PERMITS;
import static dev.holdup.instrument.Bound.Value.SYNC;

import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Locks;
import dev.holdup.hooks.Monitors;
import dev.holdup.hooks.Permits;
import dev.holdup.hooks.Recorder;
import dev.holdup.hooks.Waits;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;

/**
 * The code that is copied into the JDK's public locking methods.
 *
 * <p>Any call can overflow the stack, so each call of the recorder has its own catch in the JDK's
 * method, and the handler calls nothing. That is why the catch is spelled out each time. Whatever
 * the recorder does, the lock is then taken or released exactly once. The methods of the
 * synchronizers stay as they are: they may use the reserved stack, and an overflow there is thrown
 * as the method returns, past any catch inside it.
 *
 * <p>HotSpot inlines a hot method of up to 325 bytes, and each of them stays below that.
 */
final class JdkAdvice {
  private JdkAdvice() {}

  /**
   * Every way to acquire. One that can queue makes the first attempt here, so the recorder hears of
   * a wait before it starts, and an uncontended call needs no clock.
   */
  static final class Acquire {
    private Acquire() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static int enter(
        @Bound(SYNC) Object sync,
        @Bound(MODE) int mode,
        @Bound(PERMITS) int permits,
        @Bound(BOUNDED) boolean bounded,
        @Bound(PATIENT) boolean patient,
        @Bound(INTERRUPTED) boolean interrupted,
        @Bound(FAIR) boolean fair,
        @Bound(OUT_OF_TURN) boolean outOfTurn,
        @Bound(ATTEMPT) boolean attempt) {
      if (!patient || permits < 0 || interrupted) {
        return Waits.IMMEDIATE;
      }
      if (!(fair && outOfTurn) && attempt) {
        return Waits.TAKEN;
      }
      try {
        Waits.queueing(sync, mode, permits, bounded);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
      return Waits.QUEUED;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit(
        @Bound(SYNC) Object sync,
        @Bound(MODE) int mode,
        @Bound(PERMITS) int permits,
        @Bound(BOUNDED) boolean bounded,
        @Advice.Enter int path,
        @Advice.Return(readOnly = false, typing = Typing.DYNAMIC) boolean result,
        @Advice.Thrown @Nullable Throwable thrown) {
      if (path == Waits.TAKEN) {
        result = true;
      }
      try {
        Waits.attempted(sync, mode, permits, bounded, path, result, thrown);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Unlock {
    private Unlock() {}

    @Advice.OnMethodEnter
    static void enter(@Bound(SYNC) Object sync, @Bound(MODE) int mode) {
      try {
        Locks.unlocking(sync, mode);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }

    @Advice.OnMethodExit(onThrowable = IllegalMonitorStateException.class, backupArguments = false)
    static void exit(
        @Bound(SYNC) Object sync,
        @Bound(MODE) int mode,
        @Advice.Thrown @Nullable Throwable thrown) {
      if (thrown != null) {
        Recorder to = Hooks.recorder;
        try {
          if (to != null) {
            to.unlockRefused(sync, mode);
          }
        } catch (Throwable e) {
          if (!(e instanceof StackOverflowError)) {
            Hooks.errors++;
          }
        }
      }
    }
  }

  static final class Release {
    private Release() {}

    @Advice.OnMethodEnter
    static void enter(@Bound(SYNC) Object sync, @Bound(PERMITS) int permits) {
      try {
        if (permits >= 0) {
          Permits.releasing(sync, permits);
        }
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Create {
    private Create() {}

    @Advice.OnMethodExit(backupArguments = false)
    static void exit(
        @Advice.This Object semaphore, @Bound(SYNC) Object sync, @Bound(PERMITS) int permits) {
      Recorder to = Hooks.recorder;
      try {
        if (to != null) {
          to.created(semaphore, sync, permits);
        }
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Drain {
    private Drain() {}

    @Advice.OnMethodExit(backupArguments = false)
    static void exit(@Bound(SYNC) Object sync, @Advice.Return int permits) {
      Recorder to = Hooks.recorder;
      try {
        if (to != null && sync != null) {
          to.drained(sync, permits);
        }
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Reduce {
    private Reduce() {}

    @Advice.OnMethodExit(backupArguments = false)
    static void exit(@Bound(SYNC) Object sync, @Bound(PERMITS) int permits) {
      Recorder to = Hooks.recorder;
      try {
        if (to != null && sync != null) {
          to.reduced(sync, permits);
        }
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Await {
    private Await() {}

    @Advice.OnMethodEnter
    static void enter(@Bound(SYNC) Object sync) {
      try {
        Waits.awaiting(sync);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit(@Bound(SYNC) Object sync) {
      try {
        Waits.awaited(sync);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class Wait {
    private Wait() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object monitor) {
      try {
        Monitors.waiting(monitor);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit(@Advice.This Object monitor) {
      try {
        Monitors.waited(monitor);
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }
}
