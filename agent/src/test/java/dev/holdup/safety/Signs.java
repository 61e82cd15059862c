package dev.holdup.safety;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import programs.safety.Aftermath;

/** What these tests read from a child. */
final class Signs {
  private Signs() {}

  /** Reads a map of counts as its {@code toString} wrote it. */
  static Map<String, Integer> counts(String text) {
    return Arrays.stream(text.substring(1, text.length() - 1).split(", "))
        .map(entry -> entry.split("=", 2))
        .collect(Collectors.toMap(entry -> entry[0], entry -> Integer.valueOf(entry[1])));
  }

  static double errors(Child child, String part) throws IOException {
    return child.metrics().sum("holdup_agent_errors_total", "part=" + part);
  }

  static void assertNoErrors(Child child) throws IOException {
    assertThat(child.metrics().sum("holdup_agent_errors_total")).as(child.stderr()).isZero();
  }

  /** The agent counts the {@link Aftermath} exactly, finds its fault, and has invented no other. */
  static void assertStillWatching(Child child) throws Exception {
    child.runTo("aftermath");
    eventually(() -> assertThat(child.active("unmatched_release")).isNotEmpty());
    assertThat(child.findings())
        .allSatisfy(one -> assertThat(one.get("lock").getAsString()).isEqualTo(Aftermath.LOCK));
    // After a dear snapshot the findings are kept fresh, while the series wait for the next one.
    eventually(
        () ->
            assertThat(child.metrics().of("holdup_acquisitions_total", Aftermath.LOCK))
                .isEqualTo(Aftermath.ACQUISITIONS));
    assertThat(child.stderr()).doesNotContain("Exception in thread", "UncaughtExceptionHandler");
  }
}
