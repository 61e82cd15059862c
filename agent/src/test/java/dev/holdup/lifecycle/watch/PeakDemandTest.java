package dev.holdup.lifecycle.watch;

import static dev.holdup.base.clock.Clock.MILLIS;
import static dev.holdup.base.clock.Clock.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot.PeakDemand;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.HookedSemaphore;
import dev.holdup.hooks.Hooks;
import dev.holdup.lifecycle.watch.Load.Call;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.HealthyDemand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The peak demand, against loads whose truth is known. */
class PeakDemandTest {
  private static final String NAME = "bulkhead";

  private final Simulation simulation =
      new Simulation(
          50, Map.of("pool", new LockOptions(3L, null, null, null, List.of(), Set.of(), false)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final int acquire = simulation.site(Operation.ACQUIRE, NAME, getClass(), "enter");
  private final int release = simulation.site(Operation.RELEASE, NAME, getClass(), "leave");

  @AfterEach
  void close() {
    Hooks.recorder = null;
    simulation.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aLoadFarBelowTheLimitHasItsExactPeak(long seed) {
    Random random = new Random(seed);
    List<Call> calls =
        Load.poisson(random, 400, 0, 10 * MILLIS, () -> random.nextLong(MILLIS, 30 * MILLIS));

    assertThat(play(50, calls, false).refused()).isZero();
    assertThat(settled(NAME)).isEqualTo(Load.concurrency(calls) + " of 50");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void waitersCountExactly(long seed) {
    Random random = new Random(seed);
    List<Call> calls =
        Load.poisson(random, 400, 0, 14 * MILLIS, () -> random.nextLong(20 * MILLIS, 80 * MILLIS));

    int truth = play(4, calls, true).mostInside();

    assertThat(truth).isGreaterThan(8);
    assertThat(settled(NAME)).isEqualTo(truth + " of 4");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void aSteadyOverloadOfABulkheadIsNearWhatItWouldBeWithNoLimit(long seed) {
    Random random = new Random(seed);
    List<Call> calls =
        Load.poisson(random, 600, 0, 6 * MILLIS, () -> random.nextLong(25 * MILLIS, 75 * MILLIS));

    assertThat(play(4, calls, false).refused()).isGreaterThan(250);
    settled(NAME);
    assertThat(Objects.requireNonNull(demand(NAME)).peak())
        .isCloseTo(Load.concurrency(calls), withinPercentage(20));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void burstsOfAFewMillisecondsCount(long seed) {
    Random random = new Random(seed);
    List<Call> calls = new ArrayList<>();
    for (int burst = 0; burst < 8; burst++) {
      long from = 2L * burst * SECONDS + 300 * MILLIS;
      calls.addAll(
          Load.poisson(
              random,
              random.nextInt(2, 30),
              from,
              MILLIS / 5,
              () -> random.nextLong(8 * MILLIS, 12 * MILLIS)));
    }

    play(4, calls, false);
    settled(NAME);
    assertThat(Objects.requireNonNull(demand(NAME)).peak())
        .isCloseTo(Load.concurrency(calls), withinPercentage(10));
  }

  @Test
  void aBulkheadOfFourThatRefused22Of38CallsNeeded12() {
    List<Call> calls = new ArrayList<>();
    int[] bursts = {12, 9, 10, 7};
    for (int burst = 0; burst < bursts.length; burst++) {
      for (int call = 0; call < bursts[burst]; call++) {
        calls.add(new Call(burst * 550L * MILLIS + (call + 1) * MILLIS, 50 * MILLIS));
      }
    }

    assertThat(calls).hasSize(38);
    assertThat(play(4, calls, false).refused()).isEqualTo(22);
    assertThat(settled(NAME)).isEqualTo("12 of 4");
  }

  @Test
  void aThreadThatSpinsIsOneCallerEvenIfItLosesItsCore() {
    Simulation.Counter permits = simulation.create(NAME, 2);
    use(permits, 2, Duration.ofSeconds(1));
    permits.take(acquire, 1);
    permits.take(acquire, 1);
    for (int spin = 0; spin < 2000; spin++) {
      assertThat(permits.take(acquire, 1)).isFalse();
      simulation.pass(spin % 100 == 99 ? Duration.ofMillis(40) : Duration.ofNanos(10_000));
    }
    permits.give(release, 1);
    permits.take(acquire, 1);

    assertThat(settled(NAME)).isEqualTo("3 of 2");
  }

  @Test
  void aMethodThatSleepsAndTriesAgainIsOneCaller() {
    Simulation.Counter permits = simulation.create(NAME, 1);
    permits.take(acquire, 1);
    for (int tries = 0; tries < 20; tries++) {
      CallToken call = new CallToken();
      call.again = tries > 0;
      permits.take(acquire, 1, call);
      simulation.pass(Duration.ofMillis(50));
    }

    assertThat(settled(NAME)).isEqualTo("2 of 1");
  }

  @Test
  void aCallerThatIsRefusedAndThenWaitsCountsOnce() {
    Simulation.Counter permits = simulation.create(NAME, 2);
    permits.take(acquire, 1);
    permits.take(acquire, 1);
    permits.take(acquire, 1);
    permits.await(acquire, 1, () -> permits.give(release, 1));

    assertThat(settled(NAME)).isEqualTo("3 of 2");
  }

  @Test
  void waitingForEveryPermitIsNoDemand() {
    Simulation.Counter permits = simulation.create(NAME, 8);
    permits.take(acquire, 3);
    permits.await(acquire, 8, () -> permits.give(release, 3));
    permits.give(release, 8);

    assertThat(settled(NAME)).isEqualTo("3 of 8");
  }

  @Test
  void aBurstOnAHotSemaphoreCountsThoughNoSampleFallsIntoIt() {
    Hooks.recorder = simulation.parts.recorder;
    HookedSemaphore hot =
        new HookedSemaphore(simulation.site(Operation.CREATE, NAME, getClass(), "create"), 50);
    for (int call = 0; call < 200_000; call++) {
      hot.use(acquire, release, 1);
    }
    assertThat(hot.hasSlot()).isTrue();

    hot.use(acquire, release, 6);

    assertThat(settled(NAME)).isEqualTo("6 of 50");
  }

  @Test
  void aNameHasItsWorstInstancesFigure() {
    use(simulation.create(NAME, 100), 30, Duration.ZERO);
    use(simulation.create(NAME, 4), 3, Duration.ZERO);

    assertThat(settled(NAME)).isEqualTo("3 of 4");
  }

  @Test
  void aPeakKeepsTheLimitOfItsTimeUntilItIsReachedAgain() {
    Simulation.Counter permits = simulation.create(NAME, 20);
    use(permits, 8, Duration.ZERO);
    rounds.inspect();
    permits.reduce(10);
    rounds.inspect();
    use(permits, 6, Duration.ZERO);
    assertThat(settled(NAME)).isEqualTo("8 of 20");

    use(permits, 8, Duration.ZERO);
    assertThat(settled(NAME)).isEqualTo("8 of 10");
  }

  @Test
  void aSignalAndAnEstimatedLimitHaveNoFigure() {
    Simulation.Counter signal = simulation.create("ready", 0);
    signal.give(simulation.site(Operation.RELEASE, "ready", getClass(), "post"), 3);
    signal.take(simulation.site(Operation.ACQUIRE, "ready", getClass(), "poll"), 1);
    use(simulation.preAttach(5), 3, Duration.ZERO);

    assertThat(settled("ready")).isEqualTo("none");
    assertThat(settled(NAME)).isEqualTo("none");
  }

  @Test
  void aPoolCountsItsLoansWaitersAndRefusals() {
    Simulation.Pool pool = simulation.new Pool();
    List<Object> items = List.of(new Object(), new Object(), new Object());
    items.forEach(pool::borrow);
    items.forEach(pool::giveBack);
    assertThat(settled("pool")).isEqualTo("3 of 3");

    items.forEach(pool::borrow);
    simulation.start("first", pool::block);
    simulation.start("second", pool::block);
    pool.borrow(false);
    assertThat(settled("pool")).isEqualTo("6 of 3");
  }

  @Test
  void aWaitWhoseEndNoHookSawStopsCounting() throws InterruptedException {
    Simulation.Pool pool = simulation.new Pool();
    List.of(new Object(), new Object(), new Object()).forEach(pool::borrow);
    Thread gone = simulation.start("gone", pool::block);
    gone.interrupt();
    gone.join();
    inspect(3, () -> {});
    simulation.start("next", pool::block);

    assertThat(settled("pool")).isEqualTo("4 of 3");
  }

  @Test
  void anIncidentItsLeadUpAndItsWakeDoNotCount() {
    Simulation.Counter permits = simulation.create(NAME, 50);
    use(permits, 6, Duration.ZERO);
    inspect(3, () -> {});
    use(permits, 20, Duration.ZERO);
    inspect(3, () -> {});
    inspect(8, () -> healthy().inStall(simulation.parts.clock.now()));
    assertThat(figure(NAME)).isEqualTo("6 of 50");

    inspect(3, () -> healthy().inIncident(simulation.parts.clock.now()));
    use(permits, 40, Duration.ZERO);
    inspect(3, () -> healthy().inIncident(simulation.parts.clock.now()));
    inspect(4, () -> {});
    use(permits, 30, Duration.ZERO);
    inspect(10, () -> {});
    assertThat(figure(NAME)).isEqualTo("6 of 50");

    use(permits, 9, Duration.ZERO);
    assertThat(settled(NAME)).isEqualTo("9 of 50");
  }

  @Test
  void aStallThatPassesCounts() {
    use(simulation.create(NAME, 50), 20, Duration.ZERO);
    inspect(8, () -> healthy().inStall(simulation.parts.clock.now()));
    assertThat(figure(NAME)).isEqualTo("none");

    inspect(2, () -> {});
    assertThat(figure(NAME)).isEqualTo("20 of 50");
  }

  @Test
  void anIncidentsHoldsDoNotMakeLaterRefusalsLast() {
    Simulation.Counter permits = simulation.create(NAME, 1);
    use(permits, 1, Duration.ofMillis(5));
    permits.take(acquire, 1);
    inspect(9, () -> healthy().inIncident(simulation.parts.clock.now()));
    permits.give(release, 1);
    inspect(11, () -> {});

    for (int call = 0; call < 20; call++) {
      permits.take(acquire, 1);
      permits.take(acquire, 1);
      simulation.pass(Duration.ofMillis(5));
      permits.give(release, 1);
      simulation.pass(Duration.ofMillis(20));
    }
    assertThat(settled(NAME)).isEqualTo("2 of 1");
  }

  private Load play(int limit, List<Call> calls, boolean wait) {
    try (Load load = new Load(simulation, rounds::inspect, NAME, limit)) {
      load.play(calls, wait);
      rounds.inspect();
      return load;
    }
  }

  private void use(Simulation.Counter permits, int callers, Duration hold) {
    for (int i = 0; i < callers; i++) {
      permits.take(acquire, 1);
    }
    simulation.pass(hold);
    for (int i = 0; i < callers; i++) {
      permits.give(release, 1);
    }
  }

  private HealthyDemand healthy() {
    return simulation.parts.stats.named(NAME, Kind.SEMAPHORE).demand;
  }

  private void inspect(int seconds, Runnable before) {
    for (int second = 0; second < seconds; second++) {
      simulation.pass(Duration.ofSeconds(1));
      before.run();
      rounds.inspect();
    }
  }

  private String settled(String name) {
    inspect(6, () -> {});
    return figure(name);
  }

  private String figure(String name) {
    PeakDemand demand = demand(name);
    return demand == null ? "none" : demand.peak() + " of " + demand.limit();
  }

  private @Nullable PeakDemand demand(String name) {
    return rounds.snapshot().locks().stream()
        .filter(lock -> lock.lock().equals(name))
        .findFirst()
        .orElseThrow()
        .present()
        .demand();
  }
}
