package dev.holdup.state.names;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Kind;
import dev.holdup.record.Simulation;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Site.Operation;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** A stack may be taken when its thread has moved on. */
class NamesTest {
  private static final StackTraceElement RUNNING =
      new StackTraceElement("sun.nio.ch.EPoll", "wait", null, -2);
  private static final StackTraceElement CALLER =
      new StackTraceElement("a.Response", "getResponse", "Response.java", 7);

  private final Simulation simulation = new Simulation();
  private final Names names =
      new Names(simulation.parts.places, Simulation.NO_CLASS_FILES, Scope.ALL);

  @Test
  void onlyAFrameThatTakesAMonitorNamesOne() {
    simulation.site(Operation.METHOD, "cache", NamesTest.class, "put");
    StackTraceElement put = new StackTraceElement(NamesTest.class.getName(), "put", null, 1);

    assertThat(names.monitorIn(put, () -> 0).site.lock()).isEqualTo("cache");
    assertThat(names.monitorIn(RUNNING, () -> 0)).isNull();
    assertThat(names.monitorIn(CALLER, () -> 0)).isNull();
  }

  @Test
  void onlyAStackThatIsInsideALockNamesOne() {
    StackTraceElement lock = new StackTraceElement(ReentrantLock.class.getName(), "lock", null, 1);
    StackTraceElement park = new StackTraceElement(LockSupport.class.getName(), "park", null, 1);

    assertThat(names.queuedAt(CallStack.of(park, lock, CALLER), Kind.REENTRANT_LOCK).site.lock())
        .isEqualTo("a.Response.getResponse()");
    assertThat(names.queuedAt(CallStack.of(park, CALLER), Kind.REENTRANT_LOCK)).isNull();
    assertThat(names.queuedAt(CallStack.of(RUNNING, CALLER), Kind.REENTRANT_LOCK)).isNull();
  }
}
