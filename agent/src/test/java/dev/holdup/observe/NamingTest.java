package dev.holdup.observe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.model.Kind;
import dev.holdup.record.Simulation;
import dev.holdup.site.CallStack;
import dev.holdup.site.Site.Operation;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** A stack may be taken when its thread has moved on. */
class NamingTest {
  private static final StackTraceElement RUNNING =
      new StackTraceElement("sun.nio.ch.EPoll", "wait", null, -2);
  private static final StackTraceElement CALLER =
      new StackTraceElement("a.Response", "getResponse", "Response.java", 7);

  private final Simulation simulation = new Simulation();
  private final Naming naming = new Naming(simulation.recording, Simulation.NO_CLASS_FILES);

  @Test
  void onlyAFrameThatTakesAMonitorNamesOne() {
    simulation.site(Operation.METHOD, "cache", NamingTest.class, "put");
    StackTraceElement put = new StackTraceElement(NamingTest.class.getName(), "put", null, 1);

    assertThat(naming.monitorIn(put, () -> 0).site.lock()).isEqualTo("cache");
    assertThat(naming.monitorIn(RUNNING, () -> 0)).isNull();
    assertThat(naming.monitorIn(CALLER, () -> 0)).isNull();
  }

  @Test
  void onlyAStackThatIsInsideALockNamesOne() {
    StackTraceElement lock = new StackTraceElement(ReentrantLock.class.getName(), "lock", null, 1);
    StackTraceElement park = new StackTraceElement(LockSupport.class.getName(), "park", null, 1);

    assertThat(naming.queuedAt(CallStack.of(park, lock, CALLER), Kind.REENTRANT_LOCK).site.lock())
        .isEqualTo("a.Response.getResponse()");
    assertThat(naming.queuedAt(CallStack.of(park, CALLER), Kind.REENTRANT_LOCK)).isNull();
    assertThat(naming.queuedAt(CallStack.of(RUNNING, CALLER), Kind.REENTRANT_LOCK)).isNull();
  }
}
