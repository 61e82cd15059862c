package dev.holdup.record.permits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.CallToken;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PermitAccountTest {
  private final ThreadState thread = new ThreadState(Thread.currentThread());
  private final LockStats stats = StatsTable.unlisted(Kind.SEMAPHORE);

  /** Each hold that has ended, as its start and its end. */
  private final List<String> ended = new ArrayList<>();

  private final PermitAccount account =
      new PermitAccount((hold, calls, time) -> ended.add(hold.since() + "-" + time));

  private PermitHold add(long since, long permits, CallToken token) {
    PermitHold hold =
        new PermitHold(new Hold.Start(thread, this, stats, null, since, 0), permits, token);
    account.add(hold);
    return hold;
  }

  private PermitHold inCall(long since) {
    return add(since, 1, new CallToken());
  }

  private void owe(long time) {
    account.owe(new UnownedRelease(time, 0, null, 1, false));
  }

  private List<Long> starts() {
    return account.holders(List.of()).stream().map(one -> one.since()).toList();
  }

  @Test
  void anOutsideReleaseEndsTheOldestHandedOnAndLeavesRunningCallsAlone() {
    inCall(1);
    add(3, 1, null);
    add(2, 2, null);
    assertThat(account.takeBackOldest(1, Long.MAX_VALUE, 5)).isEqualTo(1);
    assertThat(ended).isEmpty();
    assertThat(account.takeBackOldest(9, Long.MAX_VALUE, 6)).isEqualTo(2);
    assertThat(ended).containsExactly("2-6", "3-6");
    assertThat(starts()).containsExactly(1L);
  }

  @Test
  void aCallThatEndsWithItsPermitOutPaysTheDebtOfAQuickerTask() {
    PermitHold hold = inCall(1);
    owe(2);
    assertThat(starts()).as("it may have been returned").isEmpty();
    account.handOn(hold, HoldState.RETURNED);
    assertThat(account.payDebts()).isTrue();
    assertThat(ended).containsExactly("1-2");
    assertThat(account.out()).isZero();
  }

  @Test
  void aDebtIsUnexplainedOnlyOnceEveryHoldOpenThenHasComeBack() {
    PermitHold first = inCall(1);
    PermitHold second = inCall(2);
    owe(3);
    inCall(4);
    account.takeBack(first, 1, 5);
    assertThat(account.unexplainedDebt(Long.MAX_VALUE)).isNull();
    account.takeBack(second, 1, 6);
    assertThat(account.unexplainedDebt(2)).as("with a hold that the account lacks").isNull();
    assertThat(account.unexplainedDebt(Long.MAX_VALUE).time).isEqualTo(3);
    assertThat(starts()).containsExactly(4L);
  }

  @Test
  void aLaterAcquireCannotPayAnEarlierDebt() {
    owe(1);
    add(2, 1, null);
    assertThat(account.payDebts()).isFalse();

    account.offsetUnexplainedDebts(Long.MAX_VALUE);
    assertThat(starts()).as("unless only the counts matter").isEmpty();
    assertThat(account.debts()).isEmpty();
  }

  @Test
  void permitsThatAreWrittenOffAreNoHolds() {
    inCall(1);
    add(2, 1, null);
    account.writeOff(1);
    assertThat(starts()).containsExactly(1L);
    assertThat(ended).isEmpty();
  }

  /** Whichever permit each release really returned, the nth oldest is never older than in truth. */
  @Test
  void noHoldLooksOlderThanItIsUnderAnyPairing() {
    Random random = new Random(11);
    List<Long> truth = new ArrayList<>();
    for (long now = 1; now < 3000; now++) {
      if (truth.isEmpty() || random.nextInt(100) < 51) {
        truth.add(now);
        add(now, 1, null);
      } else {
        truth.remove(random.nextInt(truth.size()));
        account.takeBackOldest(1, Long.MAX_VALUE, now);
      }
      List<Long> booked = starts();
      assertThat(booked).hasSameSizeAs(truth);
      for (int i = 0; i < truth.size(); i++) {
        assertThat(booked.get(i)).isGreaterThanOrEqualTo(truth.get(i));
      }
    }
  }
}
