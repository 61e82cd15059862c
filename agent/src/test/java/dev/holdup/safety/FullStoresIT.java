package dev.holdup.safety;

import static dev.holdup.safety.Signs.assertNoErrors;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.commons.pool2.ObjectPool;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import programs.safety.EveryStore;
import programs.safety.EveryStore.Part;

/** With its stores full, the agent keeps to its part of a small heap and still names the line. */
@Tag("full")
@Isolated
class FullStoresIT {
  private static final long MB = 1 << 20;
  private static final long HEAP = 32 * MB;

  private static Launch filling(List<Part> parts) {
    return Launch.brief(EveryStore.class, parts.stream().map(Part::name).toArray(String[]::new))
        .libraryOf(ObjectPool.class)
        .flags("-Xmx" + HEAP, "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");
  }

  @Test
  void allStoresTogetherTakeAtMostSixMegabytesAndATenthOfTheHeap() throws Exception {
    List<Part> parts = Arrays.asList(Part.values());
    long plain;
    try (Child child = filling(parts).withoutAgent().start()) {
      child.runTo("full");
      plain = Long.parseLong(child.runTo("heap"));
    }

    long forwards = heapWhenFull(parts) - plain;
    // The stores that fill first get the spare memory, so the others have their turn too.
    Collections.reverse(parts);
    long backwards = heapWhenFull(parts) - plain;

    System.out.printf("The agent takes %d kB and %d kB%n", forwards / 1024, backwards / 1024);
    assertThat(Math.max(forwards, backwards)).isLessThan(6 * MB + HEAP / 10);
  }

  private static long heapWhenFull(List<Part> parts) throws Exception {
    // This collector never answers, so the spans pile up.
    try (ServerSocket collector = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        Child child =
            filling(parts)
                .options("leak=1s,slow=1ms,otlp=http://127.0.0.1:" + collector.getLocalPort())
                .start()) {
      child.runTo("full");
      eventually(
          () -> {
            Scrape scrape = child.metrics();
            assertThat(
                    List.of("sites", "semaphores", "pools", "locks", "holds", "stacks", "findings"))
                .allMatch(what -> scrape.sum("holdup_agent_untracked_total", "what=" + what) > 0);
            assertThat(scrape.sum("holdup_agent_spans_dropped_total", "reason=queue")).isPositive();
          });
      assertThat(child.findings()).isNotEmpty();
      assertThat(child.metrics().sum("holdup_agent_errors_total", "part=watchdog")).isZero();
      assertThat(child.metrics().sum("holdup_agent_errors_total", "part=recorder")).isZero();
      return Long.parseLong(child.runTo("heap"));
    }
  }

  @Test
  void pastTheRoomForStacksEveryLeakStillHasItsLine() throws Exception {
    try (Child child =
        filling(List.of(Part.UNANNOUNCED, Part.BORROWED)).options("leak=1s").start()) {
      child.runTo("full");

      eventually(
          () ->
              assertThat(child.active("permit_leak"))
                  .allMatch(one -> one.get("site").getAsString().contains("EveryStore"))
                  .allMatch(one -> one.getAsJsonArray("stack").size() > 1)
                  .map(one -> one.get("kind").getAsString())
                  .containsExactlyInAnyOrder("semaphore", "pool"));
      assertThat(child.metrics().sum("holdup_agent_untracked_total", "what=stacks")).isPositive();
      assertNoErrors(child);
    }
  }
}
