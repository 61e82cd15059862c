package dev.holdup.analysis.profile;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.base.model.Profile;
import dev.holdup.export.profile.Collapsed;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The profile adds up to the waiting, and splits it by call path. */
@Isolated
class ProfileIT {
  private static final String LOCK = "programs.stalls.CallPaths.LOCK";

  @TempDir Path folder;

  @Test
  void longShortAndEndlessWaitsAreCharged() throws Exception {
    try (Child child = Launch.of(programs.stalls.CallPaths.class).start()) {
      child.runTo("over");
      double waited = child.metrics().of("holdup_wait_duration_seconds_sum", LOCK);
      Profile waiters = profile(child, "waiters");
      Profile holders = profile(child, "holders");

      assertThat(seconds(waiters, LOCK)).isCloseTo(waited, within(waited / 20));
      assertThat(seconds(holders, LOCK)).isCloseTo(waited, within(waited / 20));
      assertThat(seconds(waiters, "checkout") + seconds(waiters, "search"))
          .isCloseTo(waited, within(waited / 20));
      assertThat(seconds(holders, "nightlyImport"))
          .isCloseTo(seconds(waiters, "checkout"), within(waited / 10));
      assertThat(seconds(holders, "search"))
          .isCloseTo(seconds(waiters, "search"), within(waited / 10));

      Path before = folder.resolve("before.pb.gz");
      Path after = folder.resolve("after.html");
      Cli.run("profile", child.pid(), "-o", before).succeeded();
      child.runTo("stuck");
      eventually(() -> assertThat(seconds(profile(child, "waiters"), "refund")).isPositive());
      Cli.run("profile", child.pid(), "--seconds", 1, "-o", after).succeeded();
      assertThat(Cli.run("profile", before, after).succeeded())
          .containsPattern("0s +-\\S+ .*withLock < \\S+checkout")
          .containsPattern(" 0s +\\S+ +\\+\\S+ .*withLock < \\S+refund");
    }
  }

  private static Profile profile(Child child, String view) throws IOException {
    return Collapsed.read(child.get("/api/profile?view=" + view));
  }

  private static double seconds(Profile profile, String frameEnd) {
    return profile.micros().entrySet().stream()
        .filter(path -> path.getKey().stream().anyMatch(frame -> frame.endsWith(frameEnd)))
        .mapToDouble(path -> path.getValue() / 1e6)
        .sum();
  }
}
