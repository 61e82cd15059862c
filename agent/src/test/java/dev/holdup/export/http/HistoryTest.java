package dev.holdup.export.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.export.Snapshots;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
  @Test
  void forgetsALockThatHasGone() {
    History history = new History();
    history.add(Snapshots.full());
    for (int i = 0; i < History.SAMPLES; i++) {
      assertThat(history.json()).contains(Snapshots.BULKHEAD);
      history.add(Snapshots.of(List.of(), List.of()));
    }
    assertThat(history.json()).doesNotContain(Snapshots.BULKHEAD);
  }

  @Test
  void isBoundedAndKeepsALimitThatRanksLast() {
    List<LockSnapshot> locks = new ArrayList<>();
    for (int i = 0; i < 3 * History.LOCKS; i++) {
      locks.add(Snapshots.plain("lock" + i, Kind.MONITOR, null));
    }
    locks.add(Snapshots.limit("limit"));
    History history = new History();
    history.add(Snapshots.of(List.of(), List.of()));
    for (int i = 0; i < History.SAMPLES; i++) {
      history.add(Snapshots.of(locks, List.of()));
    }

    JsonArray samples = JsonParser.parseString(history.json()).getAsJsonArray();
    assertThat(samples).hasSize(History.SAMPLES);
    JsonArray oldest = samples.get(0).getAsJsonObject().getAsJsonArray("locks");
    assertThat(oldest)
        .hasSize(History.LOCKS + 1)
        .last()
        .isEqualTo(
            JsonParser.parseString(
                """
        {"lock": "limit", "kind": "semaphore", "acquisitions": 1200, "refused": 35,
         "waits": {"seconds": 3.8}, "waiters": 6, "permits": {"limit": 20, "used": 17}}"""));
  }
}
