package programs.junit;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.holdup.junit.HoldupExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.TestInstancePostProcessor;

/**
 * Tests that leave their cleaning up to another extension, which each subclass registers in another
 * order. They are marked as those of {@link UnfinishedWork} are.
 */
abstract class OtherExtensions {
  @AutoClose private final Session field = new Session();
  private final Session afterEach = new Session();
  private final Session stored = new Session();
  private final Session storedAtConstruction = new Session();

  @ExtendWith({HoldupExtension.class, Sessions.class})
  static final class HoldupFirst extends OtherExtensions {}

  @ExtendWith({Sessions.class, HoldupExtension.class})
  static final class HoldupLast extends OtherExtensions {}

  @ExtendWith(Sessions.class)
  static final class Detected extends OtherExtensions {}

  @BeforeEach
  void prepare(TestInfo test) throws Exception {
    if (test.getDisplayName().startsWith("inBeforeEach")) {
      new Semaphore(1).acquire(); // permit_leak in inBeforeEach
    }
  }

  @RepeatedTest(2)
  void closedAfterTheTest() {
    List.of(field, afterEach, stored, storedAtConstruction).forEach(Session::open);
  }

  @Test
  void closedAfterTheClass() {
    Session session = new Session();
    session.open();
    Sessions.closeAfterAll(session);
  }

  @Test
  void forgottenByTheExtension() {}

  @Test
  void inBeforeEach() {}

  @Test
  void leaks() throws Exception {
    new Semaphore(1).acquire(); // permit_leak in leaks
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void onJunitsOtherThread() throws Exception {
    new Semaphore(1).acquire(); // permit_leak in onJunitsOtherThread
  }

  @TestFactory
  DynamicTest dynamic() {
    return dynamicTest("one", () -> new Semaphore(1).acquire()); // permit_leak in dynamic
  }

  @Test
  @Disabled("It is asked about, and never run.")
  void disabled() {}

  static final class Session implements AutoCloseable {
    private final Semaphore permit = new Semaphore(1);

    void open() {
      permit.acquireUninterruptibly();
    }

    @Override
    public void close() {
      permit.release(1 - permit.availablePermits());
    }
  }

  static final class Sessions
      implements TestInstancePostProcessor,
          BeforeEachCallback,
          AfterEachCallback,
          AfterAllCallback {
    private static final List<Session> UNTIL_AFTER_ALL = new ArrayList<>();

    static void closeAfterAll(Session session) {
      UNTIL_AFTER_ALL.add(session);
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
      return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public void postProcessTestInstance(Object test, ExtensionContext context) {
      store(context, ((OtherExtensions) test).storedAtConstruction);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
      store(context, ((OtherExtensions) context.getRequiredTestInstance()).stored);
      store(context, opened());
      store(context.getParent().orElseThrow(), opened());
      store(context.getRoot(), opened());
      closeAfterAll(opened());
      if (context.getDisplayName().startsWith("forgotten")) {
        new Semaphore(1).acquire(); // permit_leak in forgottenByTheExtension_late
      }
    }

    @Override
    public void afterEach(ExtensionContext context) {
      ((OtherExtensions) context.getRequiredTestInstance()).afterEach.close();
      closeAfterAll(opened());
    }

    @Override
    public void afterAll(ExtensionContext context) {
      UNTIL_AFTER_ALL.forEach(Session::close);
    }

    private static Session opened() {
      Session session = new Session();
      session.open();
      return session;
    }

    private static void store(ExtensionContext context, Session session) {
      context.getStore(Namespace.GLOBAL).put(session, session);
    }
  }
}
