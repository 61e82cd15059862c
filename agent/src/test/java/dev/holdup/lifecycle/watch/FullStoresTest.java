package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullStoresTest {
  @Test
  void eachStoreIsToldOfOnce() {
    Health health = new Health("test");
    List<String> lines = new ArrayList<>();
    FullStores stores = new FullStores(health, new Log(lines::add));
    health.add(Health.Count.CLASSES_REWRITTEN, 1);
    stores.review();
    assertThat(lines).isEmpty();

    for (int i = 0; i < 3; i++) {
      health.add(Health.Count.UNTRACKED_SITES, 1);
      stores.review();
    }
    health.add(Health.Count.UNTRACKED_THREADS, 1);
    stores.review();

    assertThat(lines).hasSize(2);
    assertThat(lines.get(0)).contains("store of sites is full", "what=\"sites\"");
    assertThat(lines.get(1)).contains("store of threads is full");
  }
}
