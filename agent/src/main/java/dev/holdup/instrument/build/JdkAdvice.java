package dev.holdup.instrument.build;

import static dev.holdup.instrument.Bound.attempt;
import static dev.holdup.instrument.Bound.bounded;
import static dev.holdup.instrument.Bound.fair;
import static dev.holdup.instrument.Bound.interrupted;
import static dev.holdup.instrument.Bound.mayQueue;
import static dev.holdup.instrument.Bound.mode;
import static dev.holdup.instrument.Bound.outOfTurn;
import static dev.holdup.instrument.Bound.permits;
import static dev.holdup.instrument.Bound.sync;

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
    static int enter() {
      if (!mayQueue() || permits() < 0 || interrupted()) {
        return Waits.IMMEDIATE;
      }
      if (!(fair() && outOfTurn()) && attempt()) {
        return Waits.TAKEN;
      }
      try {
        Waits.queueing(sync(), mode(), permits(), bounded());
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
      return Waits.QUEUED;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit(
        @Advice.Enter int path,
        @Advice.Return(readOnly = false, typing = Typing.DYNAMIC) boolean result,
        @Advice.Thrown @Nullable Throwable thrown) {
      if (path == Waits.TAKEN) {
        result = true;
      }
      try {
        Waits.attempted(sync(), mode(), permits(), bounded(), path, result, thrown);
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
    static void enter() {
      try {
        Locks.unlocking(sync(), mode());
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }

    @Advice.OnMethodExit(onThrowable = IllegalMonitorStateException.class, backupArguments = false)
    static void exit(@Advice.Thrown @Nullable Throwable thrown) {
      if (thrown != null) {
        Recorder to = Hooks.recorder;
        try {
          if (to != null) {
            to.unlockRefused(sync(), mode());
          }
        } catch (Throwable e) {
          if (!(e instanceof StackOverflowError)) {
            Hooks.errors++;
          }
        }
      }
    }
  }

  static final class ReleasePermits {
    private ReleasePermits() {}

    @Advice.OnMethodEnter
    static void enter() {
      try {
        if (permits() >= 0) {
          Permits.releasing(sync(), permits());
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
    static void exit(@Advice.This Object semaphore) {
      Recorder to = Hooks.recorder;
      try {
        if (to != null && sync() != null) {
          to.created(semaphore, sync(), permits());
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
    static void exit(@Advice.Return int drained) {
      Recorder to = Hooks.recorder;
      try {
        if (to != null && sync() != null) {
          to.drained(sync(), drained);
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
    static void exit() {
      Recorder to = Hooks.recorder;
      try {
        if (to != null && sync() != null) {
          to.reduced(sync(), permits());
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
    static void enter() {
      try {
        Waits.awaiting(sync());
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit() {
      try {
        Waits.awaited(sync());
      } catch (Throwable e) {
        if (!(e instanceof StackOverflowError)) {
          Hooks.errors++;
        }
      }
    }
  }

  static final class ObjectWait {
    private ObjectWait() {}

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
