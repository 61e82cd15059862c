package sample.scene;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import sample.RunningSample;

@Tag("full")
class ProgrammeIT {
  @Test
  void scenesGivenAsArgumentsLoopUntilAnotherIsChosen() throws Exception {
    try (RunningSample sample =
        RunningSample.start(
            RunningSample.THIS_JDK,
            launch ->
                launch
                    .withoutAgent()
                    .flags("-XX:TieredStopAtLevel=1")
                    .arguments("--sample.scene=deadlock,lock", "--sample.seconds=1"))) {
      eventually(
          () ->
              assertThat(sample.jvm().stdout())
                  .containsSubsequence("Scene deadlock", "Scene lock", "Scene deadlock"));
      assertThat(sample.caller().send("POST /scenes/leek")).isEqualTo(400);
      assertThat(sample.caller().send("POST /scenes/leak?seconds=0")).isEqualTo(400);

      sample.remote().play(Scene.HEALTHY, Duration.ofSeconds(1));
      eventually(() -> assertThat(sample.remote().soFar().finished()).isTrue());
      assertThat(sample.remote().soFar().scene()).isEqualTo("healthy");
    }
  }
}
