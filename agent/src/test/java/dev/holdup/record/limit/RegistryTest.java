package dev.holdup.record.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Kind;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.Holder;
import dev.holdup.testkit.Race;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegistryTest {
  private static final class Plain extends Limit {
    Plain(Object instance, LockStats name) {
      super(instance, System.identityHashCode(instance), name, Role.HELD);
    }

    @Override
    public long used(Kind kind) {
      return 0;
    }

    @Override
    public List<Holder> holders(int key, long since) {
      return List.of();
    }
  }

  private final Registry<Plain> registry = new Registry<>(Budget.EXECUTORS, 1);
  private final LockStats name = StatsTable.unlisted(Kind.POOL);

  @Test
  void aNameCountsExactlyItsLimitsWhileThreadsAndASweepAddAndRemoveTheSameOnes() throws Exception {
    List<Object> instances = Stream.generate(Object::new).limit(8).toList();

    Race.run(
        (thread, random) -> {
          for (int i = 0; i < 50_000; i++) {
            Object instance = instances.get(random.nextInt(instances.size()));
            Plain standing = registry.add(new Plain(instance, name));
            assertThat(standing.get()).isSameAs(instance);
            if (random.nextBoolean()) {
              registry.remove(standing);
            }
          }
        },
        () -> registry.removeIf(limit -> true));
    instances.forEach(instance -> registry.add(new Plain(instance, name)));

    assertThat(registry.list()).map(Plain::get).containsExactlyInAnyOrderElementsOf(instances);
    assertThat(registry.size()).isEqualTo(instances.size());
    assertThat(name.instances).hasValue(instances.size());

    registry.removeIf(limit -> true);
    assertThat(registry.size()).isZero();
    assertThat(name.instances).hasValue(0);
  }
}
