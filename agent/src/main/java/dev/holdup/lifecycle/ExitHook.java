package dev.holdup.lifecycle;

import dev.holdup.base.thread.AgentThreads;
import java.lang.reflect.Field;
import jdk.internal.access.SharedSecrets;
import jdk.internal.misc.Unsafe;

/**
 * Runs the agent's last work when the JVM exits, for a bounded time.
 *
 * <p>It takes one of the JDK's own shutdown slots, which run after the application's hooks have
 * ended. An ordinary hook would run beside them: the agent would stop during a graceful shutdown,
 * leave that out of the last report, and could not attach to one that hangs.
 */
final class ExitHook implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 3_000;

  private final Runnable[] slots;
  private final int slot;

  /** Needs {@link JavaBase} to be prepared. */
  ExitHook(Runnable work) throws ReflectiveOperationException {
    Field hooks = Class.forName("java.lang.Shutdown").getDeclaredField("hooks");
    Unsafe unsafe = Unsafe.getUnsafe();
    slots =
        (Runnable[])
            unsafe.getReference(unsafe.staticFieldBase(hooks), unsafe.staticFieldOffset(hooks));
    int free = slots.length - 1;
    while (slots[free] != null) {
      free--;
    }
    slot = free;
    SharedSecrets.getJavaLangAccess().registerShutdownHook(slot, true, () -> runBounded(work));
  }

  private static void runBounded(Runnable work) {
    Thread thread = AgentThreads.create("exit", work);
    thread.start();
    boolean interrupted = Thread.interrupted();
    try {
      thread.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    slots[slot] = null;
  }
}
