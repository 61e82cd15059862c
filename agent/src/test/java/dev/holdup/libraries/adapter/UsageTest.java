package dev.holdup.libraries.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class UsageTest {
  @Test
  void oneFullRouteIsExhaustedWhileThePoolHasRoom() {
    assertThat(Usage.ofKeys(20, List.of(Usage.of(2, 2), Usage.of(2, 0))))
        .isEqualTo(new Usage(4, 2, 2, 1));
  }

  @Test
  void aFullPoolLeavesEveryKeyWithNothing() {
    assertThat(Usage.ofKeys(3, List.of(Usage.of(2, 2), Usage.of(2, 1))))
        .isEqualTo(new Usage(3, 3, 0, 2));
  }

  @Test
  void eitherLimitMayBeMissing() {
    assertThat(Usage.ofKeys(5, List.of(Usage.of(-1, 2)))).isEqualTo(new Usage(5, 2, 3, 0));
    assertThat(Usage.ofKeys(-1, List.of(Usage.of(2, 2)))).isEqualTo(new Usage(2, 2, 0, 1));
    assertThat(Usage.ofKeys(-1, List.of(Usage.of(-1, 2))).limit()).isEqualTo(Usage.UNLIMITED);
  }
}
