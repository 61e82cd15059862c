package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.hooks.HookedSemaphore;
import dev.holdup.hooks.Hooks;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.testkit.Race;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Threads count a hot semaphore's calls in their slots while the watchdog collects from those. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlotRaceTest {
  private static final int LIMIT = 64;
  private static final int CALLS = 50_000;

  /** The clock follows the calls, so a thread that loses the processor never looks stuck. */
  private static final int CALLS_A_TICK = 1000;

  private final Simulation simulation =
      new Simulation(
          50,
          Map.of(
              "hot",
              new LockOptions(null, null, Duration.ofDays(1), null, List.of(), Set.of(), false)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final int enter = at(Operation.ACQUIRE, "call");
  private final int exit = at(Operation.RELEASE, "call");
  private final int send = at(Operation.ACQUIRE, "send");
  private final int reply = at(Operation.RELEASE, "reply");
  private final LongAdder calls = new LongAdder();
  private final LongAdder callsWithASlot = new LongAdder();
  private HookedSemaphore permits;
  private long ticks;

  private int at(Operation operation, String method) {
    return simulation.site(operation, "hot", getClass(), method);
  }

  @BeforeEach
  void makeItHot() {
    Hooks.recorder = simulation.parts.recorder;
    permits = new HookedSemaphore(at(Operation.CREATE, "create"), LIMIT);
    for (LockStats stats : simulation.parts.stats.all()) {
      while (stats.sampler.halvings() < 6) {
        stats.sampler.timed(1, 1);
      }
    }
  }

  @AfterEach
  void close() {
    Hooks.recorder = null;
    simulation.close();
  }

  /** Each call must acquire exactly once. */
  private void race(Consumer<Random> call) throws Exception {
    Race.run(
        (thread, random) -> {
          for (int i = 0; i < CALLS; i++) {
            call.accept(random);
            calls.increment();
            callsWithASlot.add(permits.hasSlot() ? 1 : 0);
          }
        },
        () -> {
          if (ticks < calls.sum() / CALLS_A_TICK) {
            ticks++;
            simulation.pass(Duration.ofMillis(1));
          }
          rounds.inspect();
        });
  }

  private void assertExact(long out) {
    simulation.pass(Duration.ofMillis(50));
    rounds.inspect();
    Snapshot snapshot = rounds.snapshot();
    LockSnapshot lock = assertThat(snapshot.locks()).singleElement().actual();

    assertThat(callsWithASlot.sum()).isPositive();
    assertThat(lock.acquisitions()).isEqualTo((long) Race.THREADS * CALLS);
    assertThat(lock.unmatchedReleases()).isZero();
    assertThat(lock.permits())
        .returns((long) LIMIT, LockSnapshot.Permits::limit)
        .returns(out, LockSnapshot.Permits::used);
    assertThat(lock.holding().stream().mapToLong(LockSnapshot.Party::permits).sum()).isEqualTo(out);
    assertThat(snapshot.findings()).isEmpty();
  }

  @Test
  void permitsThatTheirOwnCallReturns() throws Exception {
    race(random -> permits.use(enter, exit, 1 + random.nextInt(3)));

    assertExact(0);
  }

  @Test
  void permitsThatAnotherMethodOfTheirThreadReturns() throws Exception {
    race(
        random -> {
          permits.take(send);
          permits.give(reply);
        });

    assertExact(0);
  }

  @Test
  void permitsThatAnyThreadReturns() throws Exception {
    int kept = 8;
    AtomicInteger out = new AtomicInteger();
    race(
        random -> {
          if (random.nextInt(4) == 0) {
            permits.use(enter, exit, 1);
            return;
          }
          permits.take(send);
          if (out.getAndUpdate(now -> Math.min(now + 1, kept)) == kept) {
            permits.give(reply);
          }
        });

    assertExact(kept);
  }
}
