package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What each history of a pool or an executor comes to. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PoolRulesTest {
  private static final Duration PAST_LEAK = Simulation.LEAK.plusSeconds(1);

  private final Simulation simulation =
      new Simulation(
          50, Map.of("pool", new LockOptions(3L, null, null, null, List.of(), Set.of(), false)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final Simulation.Pool pool = simulation.new Pool();
  private final List<Object> kept = new ArrayList<>();

  @AfterEach
  void close() {
    simulation.close();
  }

  private Snapshot after(Duration time) {
    for (int i = 0; i < time.toSeconds(); i++) {
      rounds.inspect();
      simulation.pass(Duration.ofSeconds(1));
    }
    return rounds.snapshot();
  }

  private LockSnapshot lock() {
    return assertThat(rounds.snapshot().locks()).singleElement().actual();
  }

  private void serve() {
    pool.giveBack(pool.borrow(new Object()));
  }

  private void keep() {
    kept.add(pool.borrow(new Object()));
  }

  private void admit() {
    pool.borrow(true);
  }

  @Test
  void oneItemThatStaysOutAmongManyThatComeBackIsALeakOnlyAfterThePeriod() {
    serve();
    simulation.start("careless", this::keep);
    for (int second = 1; second < Simulation.LEAK.toSeconds(); second++) {
      serve();
      assertThat(after(Duration.ofSeconds(1)).findings()).isEmpty();
    }

    assertThat(after(Duration.ofSeconds(2)).findings())
        .singleElement()
        .returns(FindingType.PERMIT_LEAK, Finding::type)
        .returns(getClass().getName() + ".keep", Finding::siteMethod)
        .matches(leak -> leak.count() == 1);
  }

  @Test
  void anItemThatAnotherThreadReturnsIsNoLeak() {
    simulation.start("borrower", this::keep);
    after(Duration.ofSeconds(2));
    simulation.start("callback", () -> kept.forEach(pool::giveBack));

    assertThat(after(PAST_LEAK).findings()).isEmpty();
    assertThat(lock().permits().used()).isZero();
    assertThat(lock().holds().count()).isOne();
  }

  @Test
  void aReturnOfSomethingThatWasNotLentEndsALoan() {
    for (int i = 0; i < 10; i++) {
      keep();
      pool.giveBack(new Object());
    }

    assertThat(after(PAST_LEAK).findings()).isEmpty();
    assertThat(lock().acquisitions()).isEqualTo(10);
    assertThat(lock().permits().used()).isZero();
  }

  @Test
  void aRefusalIsAFailureAndNoLoan() {
    serve();
    pool.borrow(false);
    pool.borrow(false);

    assertThat(after(PAST_LEAK).findings()).isEmpty();
    assertThat(lock().acquisitions()).isOne();
    assertThat(lock().refused()).isEqualTo(2);
    assertThat(lock().permits().used()).isZero();
  }

  @Test
  void aPermitWithNoIdentityIsALeakOnlyOnceTheTrafficStops() {
    admit();
    for (int second = 0; second < 2 * Simulation.LEAK.toSeconds(); second++) {
      admit();
      pool.giveBack(true);
      assertThat(after(Duration.ofSeconds(1)).findings()).isEmpty();
    }

    assertThat(after(PAST_LEAK).findings())
        .singleElement()
        .returns(FindingType.PERMIT_LEAK, Finding::type)
        .matches(leak -> leak.count() == 1);
  }

  private void fetch() {
    Simulation.sleep();
  }

  @Test
  void anExecutorHasSeriesOnceTasksQueueAndItsLongTasksAreNoFinding() {
    ThreadPoolExecutor jobs = simulation.executor("jobs", 2);
    jobs.execute(this::fetch);
    simulation.settle();
    assertThat(after(PAST_LEAK).series()).isEmpty();

    for (int i = 0; i < 4; i++) {
      jobs.execute(this::fetch);
      simulation.settle();
    }
    Snapshot full = after(PAST_LEAK);

    assertThat(full.findings()).isEmpty();
    LockSnapshot executor = assertThat(full.series()).singleElement().actual();
    assertThat(executor.waiters()).isEqualTo(3);
    assertThat(executor.permits().used()).isEqualTo(2);
    assertThat(executor.blamedSeconds()).containsKey(getClass().getName() + ".fetch");
  }
}
