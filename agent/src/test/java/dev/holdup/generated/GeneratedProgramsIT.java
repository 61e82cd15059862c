package dev.holdup.generated;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Runs generated programs under the packaged agent, and holds its findings against the truth. Each
 * permit in them has an identity that the agent cannot see.
 *
 * <p>By default 40 correct and 20 faulty programs run. System properties choose others:
 *
 * <ul>
 *   <li>{@code generated=1000}: this many correct programs, and three tenths as many faulty ones
 *   <li>{@code generated.faulty=100}: this many faulty ones instead
 *   <li>{@code generated.from=5000}: starts at this seed, for programs not seen before
 *   <li>{@code generated.seed=17,42}: these seeds only
 * </ul>
 */
@Tag("full")
@Isolated
class GeneratedProgramsIT {
  private static final int JVMS_AT_ONCE = 3;
  private static final int UNNAMED_PERCENT = 5;

  @Test
  void findingsAgreeWithWhatThePermitsReallyDid() throws Exception {
    Outcomes all = run(Batch.of(seeds().mapToObj(Source::of).toList()));
    System.out.println(all.failures() + all.totals());

    assertSoftly(
        softly -> {
          softly.assertThat(all.outcomes()).as("programs").isNotEmpty();
          softly
              .assertThat(all.seeds(outcome -> !outcome.ranAsPlanned()))
              .as("programs that did not run as planned")
              .isEmpty();
          softly.assertThat(all.strays()).as("findings about no program").isEmpty();
          softly.assertThat(all.withFalseFindings()).as("correct, with findings").isEmpty();
          softly.assertThat(all.withWrongMetrics()).as("correct, with wrong metrics").isEmpty();
          softly
              .assertThat(all.notNamed())
              .as("faulty, and the guilty line is not named")
              .hasSizeLessThanOrEqualTo(all.faulty().size() * UNNAMED_PERCENT / 100);
          softly
              .assertThat(all.wronglyConfirmed())
              .as("faulty, and an innocent line or the wrong type is confirmed")
              .isEmpty();
        });
  }

  private static LongStream seeds() {
    String chosen = System.getProperty("generated.seed");
    if (chosen != null) {
      return Stream.of(chosen.split(",", -1)).mapToLong(Long::parseLong).distinct();
    }
    Integer asked = Integer.getInteger("generated");
    int correct = asked == null ? 40 : asked;
    int faulty = Integer.getInteger("generated.faulty", asked == null ? 20 : asked * 3 / 10);
    long even = Long.getLong("generated.from", 0) / 2 * 2;
    return LongStream.concat(
            LongStream.range(0, correct).map(i -> even + 2 * i),
            LongStream.range(0, faulty).map(i -> even + 2 * i + 1))
        .sorted();
  }

  private static Outcomes run(List<Batch> batches) throws Exception {
    ExecutorService runner = Executors.newFixedThreadPool(JVMS_AT_ONCE);
    try {
      List<Callable<Batch.Result>> runs =
          batches.stream().<Callable<Batch.Result>>map(batch -> batch::run).toList();
      List<Batch.Result> results = new ArrayList<>();
      for (Future<Batch.Result> result : runner.invokeAll(runs)) {
        results.add(result.get());
      }
      return Outcomes.of(results);
    } finally {
      runner.shutdownNow();
    }
  }
}
