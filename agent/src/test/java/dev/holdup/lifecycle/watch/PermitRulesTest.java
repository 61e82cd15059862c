package dev.holdup.lifecycle.watch;

import static dev.holdup.base.model.Confidence.CONFIRMED;
import static dev.holdup.base.model.Confidence.SUSPECTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What each history of one semaphore proves, and what it does not. */
class PermitRulesTest {
  private final Simulation simulation = new Simulation();
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private Simulation.Counter permits = simulation.create("pool", 4);

  private int at(Operation operation, String method) {
    return simulation.site(operation, "pool", getClass(), method);
  }

  private CallToken enter() {
    CallToken call = new CallToken();
    permits.take(at(Operation.ACQUIRE, "call"), 1, call);
    return call;
  }

  private void exit(CallToken call) {
    permits.give(at(Operation.RELEASE, "call"), 1, call);
    simulation.leave(call, false);
  }

  private void send() {
    permits.take(at(Operation.ACQUIRE, "send"), 1);
  }

  private void upload() {
    permits.take(at(Operation.ACQUIRE, "upload"), 1);
  }

  private void reply() {
    CompletableFuture.runAsync(this::onReply).join();
  }

  private void onReply() {
    permits.give(at(Operation.RELEASE, "onReply"), 1);
  }

  private List<Finding> after(Duration time) {
    rounds.inspect();
    simulation.pass(time);
    return rounds.snapshot().findings().stream().filter(Finding::active).toList();
  }

  private List<Finding> afterLeak() {
    return after(Simulation.LEAK.plusSeconds(1));
  }

  private LockSnapshot lock() {
    return rounds.snapshot().series().get(0);
  }

  @Test
  void anOutsideReleaseProvesNothingWhileACallThatWasOpenThenStillIs() {
    CallToken before = enter();
    enter();
    exit(before);
    CallToken open = enter();
    reply();
    assertThat(after(Duration.ofSeconds(1)))
        .as("while either open call may have handed on")
        .isEmpty();
    exit(open);
    assertThat(after(Duration.ofSeconds(1))).as("while one still may have").isEmpty();
  }

  @Test
  void onceEveryOpenCallHasReturnedItsOwnTheLineIsKnown() {
    CallToken open = enter();
    reply();
    enter();
    exit(open);
    assertThat(permits.available()).isEqualTo(4);
    assertThat(after(Duration.ofSeconds(1)))
        .singleElement()
        .returns(CONFIRMED, Finding::confidence)
        .matches(finding -> finding.siteMethod().endsWith("onReply"));
    assertThat(lock().permits().used()).isEqualTo(1);
  }

  @Test
  void thatProofIsWithdrawnIfAPermitOutlivesItsCallAfterAll() {
    CallToken open = enter();
    reply();
    CallToken later = enter();
    exit(open);
    assertThat(after(Duration.ofSeconds(1))).hasSize(1);
    simulation.leave(later, false);
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().permits())
        .returns(0L, LockSnapshot.Permits::excess)
        .returns(0L, LockSnapshot.Permits::used);
  }

  @Test
  void aTaskThatIsQuickerThanItsCallersReturnIsNoFault() {
    CallToken call = enter();
    reply();
    simulation.leave(call, false);
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().holds().count()).isEqualTo(1);
  }

  @Test
  void aLoopThatNeverEndsAndGivesEachPermitToATaskIsNoFault() {
    CallToken loop = new CallToken();
    for (int i = 0; i < 500; i++) {
      permits.take(at(Operation.ACQUIRE, "dispatch"), 1, loop);
      reply();
    }
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().holds().count()).isEqualTo(500);
  }

  @Test
  void aMissedHookOnEitherSideInventsNothing() {
    permits.changeUnseen(-1);
    exit(new CallToken());
    assertThat(after(Duration.ofSeconds(1))).isEmpty();
    assertThat(after(Duration.ofSeconds(1))).isEmpty();
    CallToken call = enter();
    permits.changeUnseen(1);
    simulation.leave(call, true);
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().holding()).isEmpty();
  }

  @Test
  void aCallThatThrewIsConfirmedAndOneThatReturnedOnlyOnceMoreFollow() {
    simulation.leave(enter(), false);
    assertThat(afterLeak()).singleElement().returns(SUSPECTED, Finding::confidence);
    simulation.leave(enter(), false);
    simulation.leave(enter(), false);
    assertThat(after(Duration.ofSeconds(1)))
        .singleElement()
        .returns(CONFIRMED, Finding::confidence);

    permits = simulation.create("other", 1);
    simulation.leave(enter(), true);
    assertThat(afterLeak()).extracting(Finding::confidence).containsExactly(CONFIRMED, CONFIRMED);
  }

  @Test
  void slowWorkThatAMethodAlwaysHandsOnIsNeverConfirmed() {
    for (int i = 0; i < 4; i++) {
      send();
      assertThat(afterLeak()).singleElement().returns(SUSPECTED, Finding::confidence);
    }
  }

  @Test
  void aLeakAmongHandOffsListsEveryLineSinceNothingWasOut() {
    permits.take(at(Operation.ACQUIRE, "earlier"), 1);
    reply();
    upload();
    for (int i = 0; i < 20; i++) {
      send();
      reply();
    }
    Finding leak = afterLeak().get(0);
    assertThat(leak.confidence()).isEqualTo(SUSPECTED);
    assertThat(leak.message()).contains("guess");
    assertThat(leak.evidence().candidates())
        .map(one -> one.site().replaceAll(".*\\.(\\w+)\\(.*", "$1"))
        .containsExactly("upload", "send");
  }

  @Test
  void aRisingFloorIsLeakedButNotOverdue() {
    permits = simulation.create("pool", 100);
    for (int second = 0; second < 80; second++) {
      if (second % 4 == 0) {
        upload();
      }
      for (int i = 0; i < 10; i++) {
        send();
        reply();
      }
      after(Duration.ofSeconds(1));
    }
    assertThat(lock().permits().leaked()).isPositive();
    assertThat(lock().permits().overdue()).isZero();
  }

  @Test
  void timeInWhichTheWholeJvmStoodStillIsNoAge() {
    send();
    simulation.freeze(Simulation.LEAK.multipliedBy(3));
    assertThat(after(Duration.ZERO)).as("before the clock has noticed").isEmpty();
    assertThat(after(Simulation.LEAK.dividedBy(2))).isEmpty();
    assertThat(after(Simulation.LEAK.dividedBy(2))).hasSize(1);
  }

  @Test
  void aCallThatStillRunsIsALongHoldOnlyWhileOthersAreRefused() {
    permits = simulation.create("quota", 1);
    enter();
    assertThat(afterLeak()).isEmpty();

    send();
    assertThat(after(Duration.ofSeconds(1)))
        .singleElement()
        .returns(FindingType.LONG_HOLD, Finding::type);
    assertThat(after(Duration.ofSeconds(3))).hasSize(1);
    assertThat(afterLeak()).isEmpty();
  }

  @Test
  void aThreadThatIsLetThroughItsOwnPermitMakesAGate() {
    permits = simulation.create("gate", 1);
    send();
    permits.await(at(Operation.ACQUIRE, "pass"), 1, this::reply);
    assertThat(afterLeak()).isEmpty();
    assertThat(rounds.snapshot().series())
        .filteredOn(one -> one.lock().equals("gate"))
        .singleElement()
        .returns(null, LockSnapshot::permits);
  }

  @Test
  void takingAllPermitsAfterHandOffsIsAJoin() {
    send();
    permits.await(at(Operation.ACQUIRE, "join"), 4, this::reply);
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().holding()).isEmpty();
  }

  @Test
  void resizingCodeReturnsWhatWasTakenAndGrowsOtherwise() {
    int resizing =
        simulation.site(
            Operation.RELEASE, "pool", getClass(), "give", Site.Resize.UNLESS_RETURNING);
    permits.take(at(Operation.ACQUIRE, "take"), 2);
    permits.give(resizing, 2);
    assertThat(lock().permits().limit()).isEqualTo(4);

    // This one grows, and cannot be told from a return until the real return comes.
    send();
    permits.give(resizing, 1);
    reply();
    permits.give(resizing, 3);
    assertThat(afterLeak()).isEmpty();
    assertThat(lock().permits().limit()).isEqualTo(8);
  }
}
