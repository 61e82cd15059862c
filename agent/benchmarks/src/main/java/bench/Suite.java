package bench;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import programs.Stage;

/** The tests that {@code scrape} times. Prints each one's name, and the time since the last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
public final class Suite implements TestExecutionListener {
  private static final HikariDataSource POOL = new HikariDataSource();
  private long last = System.nanoTime();

  public static void main(String[] arguments) {
    POOL.setJdbcUrl("jdbc:h2:mem:");
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Suite.class)).build(),
            new Suite());
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Stage.check(result.getThrowable().isEmpty(), result.toString());
    if (test.isTest() && test.getSource().orElseThrow() instanceof MethodSource source) {
      System.out.println(source.getMethodName() + ' ' + (System.nanoTime() - last) / 1e6);
      last = System.nanoTime();
    }
  }

  @Order(1)
  @RepeatedTest(500)
  void trivial() {
    // What is timed is all that surrounds a test.
  }

  @RepeatedTest(500)
  void pool() throws Exception {
    ExecutorService threads = Executors.newSingleThreadExecutor();
    Stage.check(threads.submit(Suite::borrow).get(), "the connection works");
    threads.shutdown();
  }

  private static boolean borrow() throws SQLException {
    try (Connection connection = POOL.getConnection()) {
      return connection.isValid(1);
    }
  }
}
