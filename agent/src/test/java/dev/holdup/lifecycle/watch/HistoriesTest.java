package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.lifecycle.watch.History.Style;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Seeded histories against a model: nothing found in a correct one, the right site in a faulty one.
 */
class HistoriesTest {
  private static final String METHOD = History.class.getName() + '.';

  private static long[] seeds() {
    return LongStream.range(0, Long.getLong("histories", 8)).toArray();
  }

  @ParameterizedTest
  @EnumSource
  void aCorrectHistoryHasNoFindingAndExactNumbers(Style style) {
    for (long seed : seeds()) {
      try (History history = new History(seed, style)) {
        history.play(600);
        assertThat(history.snapshot().series().get(0).permits().used())
            .as("seed %d", seed)
            .isEqualTo(history.inUse());
        history.drain(10);
        LockSnapshot lock = history.snapshot().series().get(0);
        assertThat(history.snapshot().findings()).as("seed %d", seed).isEmpty();
        assertThat(lock.acquisitions()).isEqualTo(history.acquisitions);
        assertThat(lock.holds().count()).as("seed %d", seed).isEqualTo(history.acquisitions);
        assertThat(lock.permits().limit()).isEqualTo(history.limit);
        assertThat(lock.unmatchedReleases()).isZero();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anExtraReleaseIsBlamedWhicheverCrossesTheLimit(Style style) {
    for (long seed : seeds()) {
      try (History history = new History(seed, style)) {
        for (int i = 0; i < 3; i++) {
          history.play(10 + (int) (seed * 7 % 40));
          history.releaseExtra();
        }
        history.play(60);
        history.drain(10);
        assertThat(history.snapshot().findings())
            .as("seed %d", seed)
            .singleElement()
            .returns(FindingType.UNMATCHED_RELEASE, Finding::type)
            .returns(METHOD + "extraRelease", Finding::siteMethod)
            .returns(history.excess, Finding::count);
        assertThat(history.snapshot().series().get(0).permits().excess()).isEqualTo(history.excess);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLeakUnderLoadIsBlamedOnItsAcquire(Style style) {
    for (long seed : seeds()) {
      try (History history = new History(seed, style)) {
        for (int i = 0; i < 3; i++) {
          history.play(20);
          history.leak();
        }
        history.play(130);
        // Among hand-offs, a few lost permits have no age until the traffic stops.
        history.drain(style == Style.CONFINED ? 0 : 110);
        assertThat(history.snapshot().findings())
            .as("seed %d", seed)
            .singleElement()
            .returns(FindingType.PERMIT_LEAK, Finding::type)
            .returns(METHOD + "leakyCall", Finding::siteMethod)
            .returns(history.leaked, Finding::count)
            .returns(
                style == Style.CONFINED ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                Finding::confidence);
      }
    }
  }
}
