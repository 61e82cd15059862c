package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which queues are stalls, and where each leads. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StallRulesTest {
  private final Simulation simulation = new Simulation();
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final Simulation.Mutex cache = simulation.new Mutex();
  private final Simulation.Mutex index = simulation.new Mutex();

  @AfterEach
  void close() {
    simulation.close();
  }

  private int at(Operation operation, String lock, String method) {
    return simulation.site(operation, lock, getClass(), method);
  }

  private Snapshot after(int seconds) {
    for (int i = 0; i < 4 * seconds; i++) {
      rounds.inspect();
      simulation.pass(Duration.ofMillis(250));
    }
    return rounds.snapshot();
  }

  private void start(int threads, String name, Runnable work) {
    for (int i = 0; i < threads; i++) {
      simulation.start(name, work);
    }
  }

  private static List<String> queues(List<Stall.Link> links) {
    return links.stream().map(link -> link.waiters() + " " + link.lock()).toList();
  }

  private void refresh() {
    cache.lock(at(Operation.LOCK, "cache", "refresh"));
    Simulation.sleep();
  }

  private void rebuild() {
    index.lock(at(Operation.LOCK, "index", "rebuild"));
    Simulation.sleep();
  }

  private void search() {
    index.lock(at(Operation.LOCK, "index", "search"));
    refresh();
  }

  private void quote(Simulation.Counter slots) {
    slots.take(at(Operation.ACQUIRE, "slots", "quote"), 1, new CallToken());
    refresh();
  }

  private void leak(Simulation.Counter slots) {
    CallToken call = new CallToken();
    slots.take(at(Operation.ACQUIRE, "slots", "leak"), 1, call);
    simulation.leave(call, false);
  }

  private void enter(Simulation.Counter slots) {
    slots.block(at(Operation.ACQUIRE, "slots", "enter"));
  }

  @Test
  void aHolderThatNobodyWaitsForAndIdleWorkersAreNoStall() {
    simulation.start("refresher", this::refresh);
    simulation.executor("jobs", 2).prestartAllCoreThreads();
    simulation.settle();

    assertThat(after(5).stalls()).isEmpty();
  }

  @Test
  void queuesWithDifferentRootsAreStallsOfTheirOwnAndTheLongerComesFirst() {
    simulation.start("refresher", this::refresh);
    simulation.start("builder", this::rebuild);
    start(2, "reader", this::refresh);
    start(5, "searcher", this::rebuild);

    assertThat(after(3).stalls())
        .map(stall -> queues(stall.chain()) + " " + stall.root().threads())
        .containsExactly("[5 index] [builder]", "[2 cache] [refresher]");
  }

  @Test
  void queuesWithOneRootAreOneStallAndTheShorterIsABranch() {
    Simulation.Counter slots = simulation.create("slots", 1);
    simulation.start("refresher", this::refresh);
    simulation.start("quoter", () -> quote(slots));
    start(4, "caller", () -> enter(slots));
    start(3, "searcher", this::search);

    Stall stall = assertThat(after(3).stalls()).singleElement().actual();

    assertThat(queues(stall.chain())).containsExactly("4 slots", "2 cache");
    assertThat(queues(stall.branches())).containsExactly("2 index");
    assertThat(stall.waiters()).isEqualTo(8);
    assertThat(stall.root().threads()).containsExactly("refresher");
  }

  @Test
  void aLeakOnAPooledThreadIsNotBlamedOnItsNextTask() {
    Simulation.Counter slots = simulation.create("slots", 1);
    ThreadPoolExecutor requests = simulation.executor("requests", 1);
    requests.execute(() -> leak(slots));
    requests.execute(this::rebuild);
    simulation.settle();
    simulation.start("caller", () -> enter(slots));
    String leak = getClass().getName() + ".leak(";

    assertThat(after(3).stalls())
        .singleElement()
        .satisfies(
            stall -> assertThat(stall.message()).contains("acquired in " + leak, "moved on"));

    Snapshot later = after((int) Simulation.LEAK.toSeconds());
    assertThat(later.findings())
        .map(Finding::site)
        .containsExactly(later.stalls().get(0).root().site());
  }

  @Test
  void rejectionsAreBlamedOnTheHolderThoughNobodyWaits() {
    Simulation.Counter slots = simulation.create("slots", 1);
    simulation.start("quoter", () -> quote(slots));
    int site = at(Operation.ACQUIRE, "slots", "enter");
    for (int second = 0; second < 3; second++) {
      slots.take(site, 1);
      after(1);
    }
    slots.take(site, 1);

    Snapshot snapshot = rounds.snapshot();

    Stall stall = assertThat(snapshot.stalls()).singleElement().actual();
    assertThat(stall.chain())
        .singleElement()
        .returns(0, Stall.Link::waiters)
        .returns(4L, Stall.Link::refused);
    assertThat(stall.root().threads()).containsExactly("quoter");
    assertThat(snapshot.locks())
        .filteredOn(lock -> lock.lock().equals("slots"))
        .singleElement()
        .returns(0.0, LockSnapshot::secondsWaited)
        .matches(lock -> lock.blamedSeconds().get(getClass().getName() + ".quote") > 0);
  }
}
