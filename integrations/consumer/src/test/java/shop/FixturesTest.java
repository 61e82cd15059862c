package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.holdup.junit.HoldupExtension;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** What outlives a test by design is not its fault. */
@ExtendWith({FixturesTest.Transactions.class, HoldupExtension.class})
@SpringJUnitConfig(FixturesTest.Beans.class)
class FixturesTest {
  private final Semaphore connections = new Semaphore(1);
  private final Semaphore sessions = new Semaphore(1);

  @Autowired private ApplicationContext context;

  @Test
  void initialisesAClass() {
    assertEquals(0, Singleton.RUNNING.availablePermits());
  }

  @Test
  void needsALazyBean() {
    assertEquals(0, context.getBean(Semaphore.class).availablePermits());
  }

  @Test
  void leavesItToAnOuterExtension() throws Exception {
    connections.acquire();
  }

  @Test
  void leavesItToTheStoreOfAnOuterExtension() throws Exception {
    sessions.acquire();
  }

  private static final class Singleton {
    static final Semaphore RUNNING = new Semaphore(1);

    static {
      RUNNING.acquireUninterruptibly();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Beans {
    @Bean
    @Lazy
    Semaphore lease() throws InterruptedException {
      Semaphore lease = new Semaphore(1);
      lease.acquire();
      return lease;
    }
  }

  @SuppressWarnings("deprecation") // JUnit 5.10 closes nothing else.
  private record Session(Semaphore sessions)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      sessions.release(1 - sessions.availablePermits());
    }
  }

  static final class Transactions implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
      Session session = new Session(((FixturesTest) context.getRequiredTestInstance()).sessions);
      context.getStore(ExtensionContext.Namespace.GLOBAL).put(Session.class, session);
    }

    @Override
    public void afterEach(ExtensionContext context) {
      Semaphore connections = ((FixturesTest) context.getRequiredTestInstance()).connections;
      connections.release(1 - connections.availablePermits());
    }
  }
}
