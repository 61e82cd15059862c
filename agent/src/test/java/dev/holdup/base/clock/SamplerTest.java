package dev.holdup.base.clock;

import static dev.holdup.base.clock.Clock.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
  private final Clock clock = new Clock(() -> 0);
  private final Sampler sampler = new Sampler();
  private final Random random = new Random(7);
  private long now = clock.now();
  private long estimate;
  private long estimatedNanos;
  private long samples;

  private void run(int perSecond, int seconds, long holdNanos) {
    run(perSecond, seconds, () -> holdNanos);
  }

  private void run(int perSecond, int seconds, LongSupplier holds) {
    for (int fifth = 0; fifth < 5 * seconds; fifth++) {
      for (int i = 0; i < perSecond / 5; i++) {
        if (random.nextInt(1 << sampler.halvings()) == 0) {
          int weight = 1 << sampler.halvings();
          estimate += weight;
          samples++;
          long nanos = holds.getAsLong();
          estimatedNanos += nanos * weight;
          sampler.timed(nanos, weight);
        }
      }
      now += 200 * MILLIS;
      sampler.review(200 * MILLIS, now);
    }
  }

  @Test
  void aThousandASecondAreAllRecorded() {
    run(1000, 600, 50);
    assertThat(samples).isEqualTo(600_000);
  }

  @Test
  void holdsOfTenMicrosecondsAreAllRecordedAtAnyRateForTenSeconds() {
    run(100_000, 10, 10_000);
    assertThat(samples).isEqualTo(1_000_000);
  }

  @ParameterizedTest
  @CsvSource({"2400, 10000", "100000, 5000000"})
  void longerHoldsAreNeverSampledIfThatSavesLittle(int perSecond, long nanos) {
    run(perSecond, 60, nanos);
    assertThat(samples).isEqualTo(60L * perSecond);
  }

  @ParameterizedTest
  @ValueSource(ints = {5000, 100_000})
  void aLastingLoadOfUnevenHoldsHasItsSumWithinATenthInEveryMinute(int perSecond) {
    LongSupplier uneven = () -> random.nextInt(200) == 0 ? 2 * MILLIS : 10_000;
    run(perSecond, 20, uneven);
    for (int minute = 0; minute < 3; minute++) {
      samples = 0;
      estimatedNanos = 0;
      run(perSecond, 60, uneven);
      assertThat(samples).isBetween(60 * 500L, 60 * 1500L);
      assertThat(estimatedNanos).isCloseTo(60L * perSecond * 19_950, withinPercentage(10));
    }
    run(1000, 2, uneven);
    assertThat(sampler.isHot()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {5000, 100_000, 3_000_000})
  void aHotNameIsCountedCloselyFromFewSamples(int perSecond) {
    run(perSecond, 4, 50);
    assertThat(estimate).isCloseTo(4L * perSecond, withinPercentage(5));
    assertThat(samples).isLessThan(20_000);
  }

  @Test
  void aNameThatStaysHotGoesOnWithFewerSamples() {
    run(50_000, 10, 50);
    samples = 0;
    run(50_000, 20, 50);
    assertThat(samples).isBetween(20 * 50L, 20 * 200L);
    assertThat(estimate).isCloseTo(30 * 50_000L, withinPercentage(5));
  }

  @Test
  void aLoadThatReturnsAfterALullIsSampledAtOnce() {
    run(20_000, 10, 50);
    run(0, 2, 50);
    assertThat(sampler.isHot()).isFalse();
    samples = 0;
    estimate = 0;
    for (int burst = 0; burst < 10; burst++) {
      run(20_000, 1, 50);
      run(0, 2, 50);
    }
    assertThat(samples).isLessThan(10 * 800);
    assertThat(estimate).isCloseTo(10 * 20_000L, withinPercentage(5));
  }

  @Test
  void aThousandASecondAreAllRecordedAfterALongHotSpell() {
    run(50_000, 10, 50);
    run(1000, 2, 50);
    samples = 0;
    run(1000, 10, 50);
    assertThat(samples).isEqualTo(10_000);
  }

  @Test
  void aNameThatCoolsIsExactAgain() {
    run(3_000_000, 1, 50);
    run(500, 1, 50);
    assertThat(sampler.isHot()).isFalse();
    assertThat(sampler.wasEverHot()).isTrue();
  }
}
