package dev.holdup.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.junit.RunClass;

/** What is still out when a test ends fails it only if nothing is going to give it back. */
@Tag("full")
class VerdictsIT {
  @Test
  void unfinishedWorkIsNoLeakAndHidesNone() throws Exception {
    exactlyTheMarkedTestsFail("UnfinishedWork", "", false);
  }

  @ParameterizedTest
  @CsvSource({"$HoldupFirst, false", "$HoldupLast, false", "$Detected, true"})
  void theOrderOfExtensionsDoesNotMatter(String order, boolean detection) throws Exception {
    exactlyTheMarkedTestsFail("OtherExtensions", order, detection);
  }

  @Test
  void whatALibraryKeepsByDesignFailsNoTestAndIsNoFinding() throws Exception {
    try (Child tests =
        Launch.command("-cp", System.getProperty("java.class.path"), RunClass.class.getName())
            .arguments("programs.junit.SharedRedis")
            .options("port=off,leak=300ms")
            .flags("-XX:TieredStopAtLevel=1")
            .start()) {
      assertThat(tests.finish()).as(tests.stderr()).isZero();
      assertThat(tests.stderr()).doesNotContain("permit_leak");
    }
  }

  private static void exactlyTheMarkedTestsFail(String file, String nested, boolean detection)
      throws Exception {
    List<String> marked =
        Project.faults(List.of(Path.of("src/test/java/programs/junit", file + ".java")))
            .entrySet()
            .stream()
            .map(Object::toString)
            .toList();
    try (Child tests =
        Launch.command("-cp", System.getProperty("java.class.path"), RunClass.class.getName())
            .arguments("programs.junit." + file + nested)
            .options("port=off,log=off")
            .flags(
                "-XX:TieredStopAtLevel=1",
                "-Djunit.holdup.grace=100ms",
                "-Djunit.jupiter.extensions.autodetection.enabled=" + detection)
            .start()) {
      assertThat(tests.finish()).as(tests.stderr()).isZero();
      assertThat(tests.stdout().lines())
          .as(tests.stderr())
          .containsExactlyInAnyOrderElementsOf(marked);
    }
  }
}
