package dev.holdup.scan.follow;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.base.thread.JavaCode;
import dev.holdup.hooks.Hooks;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads that count as running, are not in native code, and yet use no processor time.
 * That is how a wait for a class's initialiser looks.
 */
final class StillThreads {
  private static final long BETWEEN_LOOKS = 400 * Clock.MILLIS;

  /** Of more threads than this, each look takes the next so many. */
  private static final int AT_A_TIME = 128;

  /** One stretch in which a thread's processor time has stayed the same. */
  static final class Stretch {
    private final long cpu;
    private boolean examined;
    private boolean still;

    private Stretch(long cpu) {
      this.cpu = cpu;
    }
  }

  private final ThreadGroup jvmsOwn = AgentThreads.root();
  private Map<Long, Stretch> stretches = Map.of();
  private long nextLook;
  private int cursor;

  /** Picks them out of the platform threads that count as running. */
  IdentityHashMap<Thread, Stretch> among(List<Thread> running, long now) {
    boolean due = now >= nextLook;
    if (due) {
      nextLook = now + BETWEEN_LOOKS;
      cursor = cursor + AT_A_TIME < running.size() ? cursor + AT_A_TIME : 0;
    }
    Map<Long, Stretch> before = stretches;
    stretches = new HashMap<>();
    IdentityHashMap<Thread, Stretch> still = new IdentityHashMap<>();
    for (int i = 0; i < running.size(); i++) {
      Thread thread = running.get(i);
      Stretch stretch = before.get(Hooks.id(thread));
      if ((due && i >= cursor && i < cursor + AT_A_TIME) || (stretch != null && stretch.still)) {
        stretch = look(thread, stretch);
      }
      if (stretch != null) {
        stretches.put(Hooks.id(thread), stretch);
      }
      if (stretch != null && stretch.still) {
        still.put(thread, stretch);
      }
    }
    return still;
  }

  @SuppressWarnings("ReferenceEquality") // Groups are identities.
  private @Nullable Stretch look(Thread thread, @Nullable Stretch before) {
    // The JVM's own threads rest in the same way.
    boolean own = thread.getThreadGroup() == jvmsOwn || thread.getName().equals("DestroyJavaVM");
    long cpu = own ? CpuTime.UNKNOWN : CpuTime.of(thread);
    if (before == null || before.cpu != cpu) {
      return cpu == CpuTime.UNKNOWN ? null : new Stretch(cpu);
    }
    if (!before.examined) {
      before.examined = true;
      before.still = JavaCode.isRunBy(thread);
    }
    return before;
  }
}
