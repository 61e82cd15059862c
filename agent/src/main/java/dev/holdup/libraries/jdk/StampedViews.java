package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.adapter.Probe.Purpose.LOCK_VIEW;
import static dev.holdup.libraries.adapter.Probe.Purpose.UNLOCK_VIEW;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.Probe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code StampedLock} behind the {@code Lock} interface, where no call site can tell it. */
public final class StampedViews extends Adapter {
  private static final String READ = "java.util.concurrent.locks.StampedLock$ReadLockView";
  private static final String WRITE = "java.util.concurrent.locks.StampedLock$WriteLockView";

  private final Member lock = new Member("this$0");

  StampedViews() {
    super(
        "StampedLock as a Lock",
        Kind.WRITE_LOCK,
        List.of(),
        LOCK_VIEW.in(READ, "lock", "lockInterruptibly"),
        LOCK_VIEW.in(READ, "tryLock").given(0),
        UNLOCK_VIEW.in(READ, "unlock"),
        LOCK_VIEW.in(WRITE, "lock", "lockInterruptibly"),
        LOCK_VIEW.in(WRITE, "tryLock").given(0),
        UNLOCK_VIEW.in(WRITE, "unlock"));
  }

  public Object lock(Object view) {
    return lock.of(view);
  }

  public static int mode(Probe probe) {
    return probe.className().equals(READ) ? Hooks.READ : Hooks.WRITE;
  }

  /** The call's timeout, in the form that {@code Stamps.locking} expects. */
  public static long timeout(Probe probe, @Nullable Object argument) {
    if (probe.argument() == Probe.NO_ARGUMENT) {
      return Long.MAX_VALUE;
    }
    return argument instanceof Long timeout ? timeout : 0;
  }
}
