package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Semaphores whose creation the agent did not see. */
class PreAttachSemaphoreTest {
  private final Simulation simulation =
      new Simulation(
          50, Map.of("stated", new LockOptions(8L, null, null, null, List.of(), Set.of(), false)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});

  private int site(Operation operation, String lock, String method) {
    return simulation.site(operation, lock, getClass(), method);
  }

  private LockSnapshot.Permits gauges() {
    return rounds.snapshot().series().get(0).permits();
  }

  private void passLeakPeriods(int periods) {
    for (int i = 0; i < periods; i++) {
      simulation.pass(Simulation.LEAK);
      rounds.inspect();
    }
  }

  @Test
  void theEstimateGrowsAsOlderPermitsReturnAndThenStops() {
    Simulation.Counter permits = simulation.preAttach(2);
    permits.take(site(Operation.ACQUIRE, "pool", "call"), 1);
    assertThat(gauges())
        .returns(2L, LockSnapshot.Permits::limit)
        .returns(true, LockSnapshot.Permits::estimated);
    permits.give(site(Operation.RELEASE, "pool", "call"), 1);
    permits.give(site(Operation.RELEASE, "pool", "call"), 3);
    passLeakPeriods(2);
    assertThat(gauges().limit()).isEqualTo(5);
    assertThat(rounds.snapshot().findings()).isEmpty();

    permits.give(site(Operation.RELEASE, "pool", "twice"), 1);
    assertThat(rounds.snapshot().findings())
        .singleElement()
        .returns(Confidence.SUSPECTED, Finding::confidence);
    assertThat(gauges().limit()).isEqualTo(5);
  }

  @Test
  void olderPermitsThatLaterHoldsHidAreNoSurplusButTheNextOneIs() {
    Simulation.Counter permits = simulation.preAttach(0);
    ThreadLocal<CallToken> loop = ThreadLocal.withInitial(CallToken::new);
    Runnable enter = () -> permits.take(site(Operation.ACQUIRE, "gate", "loop"), 1, loop.get());
    Runnable leave = () -> permits.give(site(Operation.RELEASE, "gate", "loop"), 1, loop.get());
    List<ExecutorService> callers =
        Stream.generate(Executors::newSingleThreadExecutor).limit(3).toList();
    for (List<Runnable> round :
        List.of(List.of(leave, enter), List.of(leave, enter), List.of(leave))) {
      for (ExecutorService caller : callers) {
        round.forEach(step -> CompletableFuture.runAsync(step, caller).join());
        simulation.pass(Simulation.LEAK.dividedBy(4));
        rounds.inspect();
      }
    }
    callers.forEach(ExecutorService::shutdown);
    assertThat(rounds.snapshot().findings()).isEmpty();
    assertThat(gauges().limit()).isEqualTo(3);

    leave.run();
    assertThat(rounds.snapshot().findings()).singleElement().returns(1L, Finding::count);
    assertThat(gauges().limit()).isEqualTo(3);
  }

  @Test
  void aStatedLimitReplacesTheEstimate() {
    Simulation.Counter permits = simulation.preAttach(2);
    permits.give(site(Operation.RELEASE, "stated", "call"), 1);
    assertThat(gauges()).isEqualTo(new LockSnapshot.Permits(8, 3, 5, 0, 0, 0, 0, false, true));
    permits.give(site(Operation.RELEASE, "stated", "call"), 6);
    assertThat(rounds.snapshot().findings())
        .singleElement()
        .returns(Confidence.CONFIRMED, Finding::confidence)
        .returns(1L, Finding::count);
  }

  @Test
  void permitsBeyondAStatedLimitShowWhileTheyAreInUse() {
    Simulation.Counter permits = simulation.preAttach(10);
    permits.take(site(Operation.ACQUIRE, "stated", "call"), 5, new CallToken());
    rounds.inspect();
    simulation.pass(Duration.ofSeconds(1));
    assertThat(gauges())
        .returns(2L, LockSnapshot.Permits::excess)
        .returns(5L, LockSnapshot.Permits::used);
  }

  @Test
  void whatMayBeASignalGetsNoFinding() {
    Simulation.Counter doorbell = simulation.preAttach(0);
    Runnable ring = () -> doorbell.give(site(Operation.RELEASE, "bell", "ring"), 1);
    CompletableFuture.runAsync(ring).join();
    doorbell.take(site(Operation.ACQUIRE, "bell", "answer"), 1);
    passLeakPeriods(3);
    for (int i = 0; i < 5; i++) {
      CompletableFuture.runAsync(ring).join();
    }
    assertThat(rounds.snapshot().findings()).isEmpty();
  }

  @Test
  void permitsThatABusyPipelineHidReturnLateWithoutAFinding() {
    Simulation.Counter permits = simulation.preAttach(2);
    Runnable complete = () -> permits.give(site(Operation.RELEASE, "pipe", "complete"), 1);
    permits.take(site(Operation.ACQUIRE, "pipe", "submit"), 1);
    for (int i = 0; i < 60; i++) {
      permits.take(site(Operation.ACQUIRE, "pipe", "submit"), 1);
      CompletableFuture.runAsync(complete).join();
      simulation.pass(Simulation.LEAK.dividedBy(20));
      rounds.inspect();
    }
    for (int i = 0; i < 5; i++) {
      CompletableFuture.runAsync(complete).join();
    }
    assertThat(rounds.snapshot().findings()).isEmpty();
    assertThat(gauges().limit()).isEqualTo(6);
  }

  @Test
  void twoLooksInOneGapBetweenCallsAreNoRest() {
    Simulation.Counter permits = simulation.preAttach(2);
    Runnable complete = () -> permits.give(site(Operation.RELEASE, "pipe", "complete"), 1);
    for (int i = 0; i < 60; i++) {
      permits.take(site(Operation.ACQUIRE, "pipe", "submit"), 1);
      CompletableFuture.runAsync(complete).join();
      rounds.inspect();
      rounds.inspect();
      simulation.pass(Simulation.LEAK.dividedBy(20));
    }
    for (int i = 0; i < 5; i++) {
      CompletableFuture.runAsync(complete).join();
    }
    assertThat(rounds.snapshot().findings()).isEmpty();
    assertThat(gauges().limit()).isEqualTo(7);
  }

  @Test
  void holdsThatReplaceUnseenOnesAreNoRisingFloor() {
    Simulation.Counter permits = simulation.preAttach(0);
    Runnable queuedAtAttach =
        () -> simulation.parts.threads.of(Thread.currentThread()).queuedAtAttach(permits);
    ThreadLocal<CallToken> loop = ThreadLocal.withInitial(CallToken::new);
    Runnable again =
        () -> {
          permits.give(site(Operation.RELEASE, "pool", "call"), 1, loop.get());
          permits.take(site(Operation.ACQUIRE, "pool", "call"), 1, loop.get());
        };
    Deque<ExecutorService> callers = new ArrayDeque<>();
    for (int step = 0; step < 360; step++) {
      if (step % 20 == 0) {
        callers.addFirst(Executors.newSingleThreadExecutor());
        CompletableFuture.runAsync(queuedAtAttach, callers.getFirst()).join();
      }
      callers.addLast(callers.removeFirst());
      CompletableFuture.runAsync(again, callers.getLast()).join();
      simulation.pass(Simulation.LEAK.dividedBy(60));
      assertThat(rounds.snapshot().findings()).isEmpty();
    }
    callers.forEach(ExecutorService::shutdown);
    assertThat(gauges().limit()).isEqualTo(18);
  }
}
