package programs.loops;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.holdup.junit.HoldupEventLoops;
import dev.holdup.junit.HoldupExtension;
import dev.holdup.junit.HoldupIgnore;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Tests that share an event loop. It prints each failure, and then how many passed. */
@ExtendWith(HoldupExtension.class)
@TestMethodOrder(MethodOrderer.MethodName.class)
public final class Suite {
  private static final EventLoopGroup LOOP =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("shared", true), NioIoHandler.newFactory());

  @Test
  void aBlocksUnasked() throws Exception {
    LOOP.submit(Suite::lookUp).sync();
  }

  @Test
  @HoldupEventLoops
  void bDoesNotBlock() throws Exception {
    LOOP.submit(() -> {}).sync();
  }

  @Test
  @HoldupEventLoops
  void cBlocks() throws Exception {
    LOOP.submit(Suite::lookUp).sync();
  }

  @Test
  @HoldupEventLoops
  @HoldupIgnore("shared")
  void dIsExcused() throws Exception {
    LOOP.submit(Suite::lookUp).sync();
  }

  private static String lookUp() throws InterruptedException {
    Thread.sleep(2000);
    return "found";
  }

  public static void main(String[] arguments) {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Suite.class)).build(),
            results);
    results
        .getSummary()
        .getFailures()
        .forEach(
            one ->
                System.out.println(
                    one.getTestIdentifier().getDisplayName()
                        + " "
                        + one.getException().getMessage()));
    System.out.println(results.getSummary().getTestsSucceededCount() + " passed");
  }
}
