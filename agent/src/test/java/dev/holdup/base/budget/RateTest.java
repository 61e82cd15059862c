package dev.holdup.base.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Adds up the tables, so that a new row cannot quietly raise what the agent may cost. */
class RateTest {
  private static int perSecond(Predicate<String> rows) {
    return Stream.of(Rate.values())
        .filter(rate -> rows.test(rate.name()))
        .mapToInt(rate -> rate.perSecond)
        .sum();
  }

  private static boolean isForEach(String row) {
    return row.contains("_OF_A_");
  }

  @Test
  void aHotNameTakesFewerThanAHundredStacksASecond() {
    assertThat(perSecond(row -> row.contains("HOT_NAME") || row.endsWith("PLACE"))).isLessThan(100);
  }

  @Test
  void theRestOfTheJvmTakesFewerThanSixThousandStacksAndWalks() {
    assertThat(perSecond(row -> !isForEach(row) && !row.startsWith("SPANS"))).isLessThan(6000);
  }

  @Test
  void theWatchdogLooksAtFewerThanTwoHundredStacksASecond() {
    assertThat(Stream.of(Need.values()).mapToInt(need -> need.perSecond).sum()).isLessThan(200);
  }

  @Test
  void theRootOfAStallHasFirstCallOnThePauses() {
    assertThat(Stream.of(Need.values()).min(Comparator.comparingInt(need -> need.sixthsLeft(true))))
        .contains(Need.ROOT);
  }
}
