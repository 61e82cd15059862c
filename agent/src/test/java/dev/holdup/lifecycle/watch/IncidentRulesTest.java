package dev.holdup.lifecycle.watch;

import static dev.holdup.base.clock.Clock.MILLIS;
import static dev.holdup.base.clock.Clock.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import kotlinx.coroutines.sync.Mutex;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which stalls become incidents, how they end, and what they say of loads whose truth is known. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IncidentRulesTest {
  private final Simulation simulation = new Simulation();
  private final List<String> changes = new ArrayList<>();
  private final Rounds rounds =
      new Rounds(
          simulation.parts,
          new LoadedClasses(),
          new Listener() {
            @Override
            public void changed(Incident incident, Incident.Change change) {
              changes.add(incident.id() + " " + change.label());
            }
          });
  private final Load load = new Load(simulation, this::round, "slots", 4);
  private final List<Load.Call> calls = new ArrayList<>();
  private long end;

  @AfterEach
  void close() {
    load.close();
    simulation.close();
  }

  private void round() {
    rounds.review();
    rounds.inspect();
  }

  private void idle(int seconds) {
    for (int i = 0; i < seconds; i++) {
      simulation.pass(Duration.ofSeconds(1));
      round();
    }
  }

  /** Adds evenly spaced calls to the load. */
  private void then(int seconds, int perSecond, long holdMillis) {
    for (int i = 0; i < seconds * perSecond; i++) {
      calls.add(new Load.Call(end + i * SECONDS / perSecond, holdMillis * MILLIS));
    }
    end += seconds * SECONDS;
  }

  private Incident only() {
    return assertThat(rounds.snapshot().incidents()).singleElement().actual();
  }

  private List<String> beginningsAndEnds() {
    return changes.stream().filter(one -> !one.endsWith("worsened")).toList();
  }

  private int at(Operation operation, String lock) {
    return simulation.site(operation, lock, getClass(), "work");
  }

  @Test
  void slowerHoldsAtTheSameTraffic() {
    then(20, 20, 4);
    then(20, 20, 2100);
    then(10, 20, 4);
    load.play(calls, false);
    Incident incident = only();
    assertThat(incident.cause()).isEqualTo(Incident.Cause.SLOWER_HOLDS);
    assertThat(incident.explanation())
        .matches(
            "The time that callers hold a permit of slots went from 4\\.\\d ms to 2\\.1 s at the same traffic, so a larger limit would not have helped\\. Speed up the code at the end of the chain, or give it a timeout\\.");
    assertThat(incident.refused()).isEqualTo(load.refused());
    assertThat(incident.seconds()).isCloseTo(21, within(2.0));
    assertThat(incident.affected())
        .singleElement()
        .returns((long) load.refused(), Incident.Affected::refused);
    assertThat(beginningsAndEnds()).containsExactly("1 began", "1 ended");
  }

  @Test
  void moreTrafficAtTheSameHolds() {
    then(20, 20, 50);
    then(10, 160, 50);
    then(6, 20, 50);
    load.play(calls, false);
    assertThat(only().cause()).isEqualTo(Incident.Cause.MORE_TRAFFIC);
    assertThat(only().explanation())
        .matches(
            "Traffic to slots rose from 20 to 1(59|60|61) calls a second at the same 50 ms each; that needs 8 permits, and there are 4\\. Use a larger limit if what it calls can take the load, or add JVMs\\.");
  }

  @Test
  void holdsThatAreALittleSlowerMightHaveFittedALargerLimit() {
    then(20, 40, 70);
    then(10, 40, 150);
    load.play(calls, false);
    assertThat(only().explanation())
        .contains("that needs 6 permits, and there are 4", "might have helped");
  }

  @Test
  void whereBothHaveRisenAlikeTheCauseIsUnknownAndBothFiguresAreGiven() {
    then(20, 20, 50);
    then(10, 60, 150);
    load.play(calls, false);
    assertThat(only().cause()).isEqualTo(Incident.Cause.UNKNOWN);
    assertThat(only().explanation()).contains("from 50 ms to 150 ms", "traffic from 20 to");
  }

  @Test
  void withNothingToCompareTheCauseIsUnknown() {
    then(10, 20, 2100);
    load.play(calls, false);
    assertThat(only().cause()).isEqualTo(Incident.Cause.UNKNOWN);
    assertThat(only().explanation()).contains("used too little beforehand");
  }

  @Test
  void theWaitingAddsUpAndThePeakIsTheQueuesLongest() {
    then(10, 5, 100);
    then(1, 4, 8000);
    then(15, 5, 100);
    load.play(calls, true);
    idle(5);
    Snapshot snapshot = rounds.snapshot();
    assertThat(only().waitSeconds())
        .isCloseTo(snapshot.locks().get(0).secondsWaited(), withinPercentage(2));
    assertThat(only().peakWaiters()).isCloseTo(load.mostInside() - 4, within(5));
  }

  @Test
  void anIncidentIsNeitherTheHealthyPeakNorTheNextOnesPast() {
    then(20, 20, 75);
    then(30, 20, 2100);
    then(70, 20, 75);
    then(10, 20, 2100);
    load.play(calls, false);
    Snapshot snapshot = rounds.snapshot();
    assertThat(snapshot.incidents())
        .hasSize(2)
        .allMatch(one -> one.explanation().contains("from 75 ms to 2.1 s"));
    assertThat(snapshot.locks().get(0).present().demand())
        .returns(2L, LockSnapshot.PeakDemand::peak);
  }

  @Test
  void aShortStallIsNoIncident() {
    then(10, 20, 4);
    then(3, 20, 1000);
    then(10, 20, 4);
    load.play(calls, false);
    assertThat(changes).isEmpty();
    assertThat(rounds.snapshot().incidentSeries()).isEmpty();
  }

  @Test
  void aStallThatComesBackSoonIsTheSameIncident() {
    for (int time = 0; time < 3; time++) {
      then(15, 20, 4);
      then(8, 20, 1000);
    }
    then(70, 20, 4);
    load.play(calls, false);
    assertThat(beginningsAndEnds())
        .containsExactly(
            "1 began", "1 ended", "1 resumed", "1 ended", "1 resumed", "1 ended", "1 closed");
    assertThat(only())
        .returns(3, Incident::times)
        .returns((long) load.refused(), Incident::refused);
    assertThat(only().stalledSeconds()).isCloseTo(26, within(4.0));
    assertThat(rounds.snapshot().incidentSeries())
        .singleElement()
        .satisfies(
            series -> assertThat(series.seconds()).isCloseTo(only().stalledSeconds(), within(0.01)))
        .returns(0L, IncidentSeries::waiters);
  }

  @Test
  void twoThreadsThatWaitAreNoIncidentAndThreeAre() {
    Simulation.Mutex cache = simulation.new Mutex();
    Runnable work =
        () -> {
          cache.lock(at(Operation.LOCK, "cache"));
          Simulation.sleep();
        };
    for (int i = 0; i < 3; i++) {
      simulation.start("reader", work);
    }
    idle(8);
    assertThat(changes).isEmpty();
    simulation.start("reader", work);
    idle(4);
    assertThat(changes).isEmpty();
    idle(2);
    assertThat(only()).returns(true, Incident::isOpen).returns(3, Incident::peakWaiters);
    rounds.stopIncidents();
    assertThat(only().isOpen()).isTrue();
    assertThat(beginningsAndEnds()).containsExactly("1 began", "1 cut_short");
  }

  @Test
  void aBacklogIsNoIncidentUntilThreadsWaitForItsTasks() {
    ThreadPoolExecutor jobs = simulation.executor("jobs", 2);
    for (int i = 0; i < 50; i++) {
      jobs.execute(Simulation::sleep);
    }
    simulation.settle();
    idle(8);
    assertThat(changes).isEmpty();
    for (int i = 0; i < 3; i++) {
      simulation.start("caller", () -> await(jobs.submit(Simulation::sleep)));
    }
    idle(8);
    assertThat(only().lock()).isEqualTo("jobs");
    assertThat(only().affected())
        .map(Incident.Affected::site)
        .contains(getClass().getName() + ".await");
  }

  private static void await(Future<?> task) {
    try {
      task.get();
    } catch (InterruptedException | ExecutionException closed) {
      throw new CancellationException();
    }
  }

  @Test
  void aProducerThatIsRefusedWhileItsOwnPermitsAreOutIsNoIncident() {
    Simulation.Counter inFlight = simulation.create("inFlight", 2);
    int site = at(Operation.ACQUIRE, "inFlight");
    for (int second = 0; second < 8; second++) {
      for (int i = 0; i < 5; i++) {
        inFlight.take(site, 1);
      }
      idle(1);
    }
    assertThat(rounds.snapshot().stalls()).hasSize(1);
    assertThat(changes).isEmpty();
  }

  @Test
  void aLeakThatHoldsEvenOneThreadUpIsLostPermits() {
    Simulation.Counter leaky = simulation.create("leaky", 1);
    simulation.start(
        "leaker",
        () -> {
          CallToken call = new CallToken();
          leaky.take(at(Operation.ACQUIRE, "leaky"), 1, call);
          simulation.leave(call, true);
        });
    simulation.start("caller", () -> leaky.block(at(Operation.ACQUIRE, "leaky")));
    idle(20);
    assertThat(only().cause()).isEqualTo(Incident.Cause.LOST_PERMITS);
  }

  @Test
  void aTimeInWhichTheWholeJvmStoodStillMakesNoIncident() {
    Simulation.Mutex cache = simulation.new Mutex();
    for (int i = 0; i < 5; i++) {
      simulation.start(
          "reader",
          () -> {
            cache.lock(at(Operation.LOCK, "cache"));
            Simulation.sleep();
          });
    }
    idle(2);
    simulation.freeze(Duration.ofSeconds(30));
    idle(1);
    assertThat(changes).isEmpty();
  }

  @Test
  void theRootHasTheTraceInWhichItTookTheLock() {
    try (Simulation traced =
        new Simulation(() -> new TraceContext(Thread.currentThread().getName(), "1", true))) {
      Rounds its = new Rounds(traced.parts, new LoadedClasses(), new Listener() {});
      Simulation.Mutex cache = traced.new Mutex();
      int site = traced.site(Operation.LOCK, "cache", getClass(), "work");
      for (String trace : List.of("holder", "second", "third", "fourth")) {
        traced.start(
            trace,
            () -> {
              cache.lock(site);
              Simulation.sleep();
            });
      }
      traced.pass(Duration.ofSeconds(6));
      assertThat(its.snapshot().incidents())
          .map(one -> one.stall().root().traceId())
          .containsExactly("holder");
    }
  }

  @Test
  void aDeadlockOfTwoIsAnIncident() {
    Simulation.Mutex north = simulation.new Mutex();
    Simulation.Mutex south = simulation.new Mutex();
    CompletableFuture<Boolean> both = new CompletableFuture<>();

    simulation.start("a", () -> work(north, both, south));
    simulation.start("b", () -> work(south, both, north));
    both.complete(true);
    simulation.settle();
    idle(8);
    assertThat(only().cause()).isEqualTo(Incident.Cause.DEADLOCK);
  }

  private void work(
      Simulation.Mutex first, CompletableFuture<Boolean> both, Simulation.Mutex second) {
    int site = at(Operation.LOCK, "account");
    first.lock(site);
    both.join();
    second.lock(site);
  }
}
