package dev.holdup.analysis.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.base.clock.Clock;
import dev.holdup.state.stats.Blame;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlameLabelsTest {
  private final Blame blame = new Blame();
  private final BlameLabels labels = new BlameLabels();
  private Map<String, Double> before = Map.of();
  private long now;

  private Map<String, Double> aSecondLater() {
    now += Clock.SECONDS;
    blame.review(now);
    Map<String, Double> after = blame.read();
    labels.add(Blame.growth(before, after));
    before = after;
    return labels.read(now);
  }

  @Test
  void theHolderOfThePresentTakesALabelFromAnyNumberOfEarlierOnes() {
    for (int holder = 0; holder < 100; holder++) {
      blame.charge("early" + holder, 1e9);
      aSecondLater();
    }
    blame.charge("present", 80e9);

    assertThat(aSecondLater()).containsEntry("present", 80.0);
  }

  @Test
  void aGreatPastYieldsToASmallPresent() {
    for (int holder = 0; holder < 5; holder++) {
      blame.charge("early" + holder, 1000e9);
    }
    for (int second = 0; second < 120; second++) {
      blame.charge("present", 2e9);
      aSecondLater();
    }

    assertThat(aSecondLater()).containsKey("present");
  }

  @Test
  void labelsStayFewAndEachSecondIsShownOnceUnderACounterThatNeverFalls() {
    Random random = new Random(7);
    Map<String, Double> highest = new HashMap<>();
    double charged = 0;
    for (int second = 0; second < 2000; second++) {
      for (int i = 0; i < 3; i++) {
        double seconds = random.nextDouble() * (1 + second % 97);
        blame.charge("holder" + (second / 20 + random.nextInt(8)) % 50, seconds * 1e9);
        charged += seconds;
      }
      Map<String, Double> shown = aSecondLater();
      assertThat(shown).hasSizeLessThanOrEqualTo(6);
      shown.forEach(
          (holder, total) ->
              assertThat(total).isGreaterThanOrEqualTo(highest.getOrDefault(holder, 0.0)));
      highest.putAll(shown);
    }

    assertThat(highest.values().stream().mapToDouble(one -> one).sum())
        .isCloseTo(charged, within(0.01));
  }
}
