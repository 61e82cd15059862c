package dev.holdup.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** Exactly the faulty tests of a separate project fail, each with its line on top of the stack. */
@Tag("full")
class SeparateProjectIT {
  @TempDir Path folder;

  private static Map<String, String> annotated() throws IOException {
    Map<String, String> faults = Project.faults();
    faults.remove("detected");
    return faults;
  }

  @Test
  void inSequenceOnTheOldestJunitWhichLoadsTheAgent() throws Exception {
    assertThat(new Project(folder).maven("5.10.0", "-Dholdup.version=0.1.0"))
        .containsExactlyEntriesOf(annotated());
  }

  @Test
  void inParallelOnTheNewestByAutoDetectionUnderARunningAgent() throws Exception {
    Project project =
        new Project(
            folder,
            "junit.holdup.grace=3s",
            "junit.jupiter.extensions.autodetection.enabled=true",
            "junit.jupiter.execution.parallel.enabled=true",
            "junit.jupiter.execution.parallel.mode.default=concurrent",
            "junit.jupiter.execution.parallel.config.strategy=fixed",
            "junit.jupiter.execution.parallel.config.fixed.parallelism=8");
    assertThat(project.maven("6.1.3", "-DargLine=-javaagent:" + Launch.AGENT + "=port=off"))
        .containsExactlyEntriesOf(Project.faults());
  }

  /** The Maven builds take turns, since they download into one repository. */
  @Test
  @Execution(CONCURRENT)
  @EnabledIfEnvironmentVariable(named = "GRADLE", matches = ".+")
  void onGradle() throws Exception {
    assertThat(new Project(folder).gradle(System.getenv("GRADLE"), "5.14.2"))
        .containsExactlyEntriesOf(annotated());
  }
}
