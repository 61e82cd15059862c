package dev.holdup.analysis.holds;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class FloorTrendTest {
  private final FloorTrend trend = new FloorTrend();
  private final Random random = new Random(3);

  /** Plays periods with this much in flight, lost and returned. Returns the most ever reported. */
  private long play(
      int periods, IntUnaryOperator inFlight, IntUnaryOperator lost, IntUnaryOperator calls) {
    long most = 0;
    for (int i = 0; i < periods; i++) {
      int busy = inFlight.applyAsInt(i);
      int floor = lost.applyAsInt(i) + busy - random.nextInt(busy / 2 + 1);
      trend.add(new FloorTrend.Period(floor, lost.applyAsInt(i) + busy, calls.applyAsInt(i)));
      most = Math.max(most, trend.leaked());
    }
    return most;
  }

  @Test
  void aNoisyLevelFloorIsHealth() {
    assertThat(play(20_000, i -> 16, i -> 0, i -> 1000)).isZero();
  }

  @Test
  void growingLoadIsNoLeak() {
    assertThat(play(200, i -> 4 + 3 * i, i -> 0, i -> 100 * (4 + 3 * i))).isZero();
  }

  @Test
  void anUpstreamThatTurnsSlowOnceIsNoLeak() {
    assertThat(play(100, i -> i < 50 ? 2 : 18, i -> 0, i -> 1000)).isZero();
  }

  @Test
  void aLeakShowsInFourPeriodsAndIsWithdrawnWhenThePermitsReturn() {
    assertThat(play(4, i -> 1, i -> 2 * i, i -> 1000)).isEqualTo(6);
    trend.dip(1);
    assertThat(trend.leaked()).isZero();
  }

  @Test
  void aSlowLeakShowsThroughNoise() {
    assertThat(play(64, i -> 8, i -> i / 6, i -> 1000)).isPositive();
  }
}
