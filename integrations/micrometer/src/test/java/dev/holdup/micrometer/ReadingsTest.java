package dev.holdup.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ReadingsTest {
  private long millis;
  private int snapshots;
  private final Readings readings =
      new Readings(
          () -> {
            snapshots++;
            return List.of();
          },
          () -> TimeUnit.MILLISECONDS.toNanos(millis));

  private void read(int times, long apart) {
    for (int i = 0; i < times; i++) {
      millis += apart;
      assertThat(readings.current()).isEmpty();
    }
  }

  @Test
  void aSlowScrapeReadsOneSnapshotAndTheNextAnother() {
    read(300, 10);
    assertThat(snapshots).isOne();
    read(1, 1000);
    assertThat(snapshots).isEqualTo(2);
  }

  @Test
  void readsThatNeverPauseStillGetNewSnapshots() {
    read(250, 100);
    assertThat(snapshots).isEqualTo(3);
  }
}
