package dev.holdup.scan.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

@EnabledForJreRange(minVersion = 25)
class ThreadSnapshotsTest {
  @Test
  void aThreadThatHasWokenWaitsOnNothing() {
    assertThat(ThreadSnapshots.work()).isTrue();
    assertThat(ThreadSnapshots.waitedOn(Thread.currentThread())).isNull();
  }
}
