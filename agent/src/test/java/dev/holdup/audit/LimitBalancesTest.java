package dev.holdup.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.state.stats.StatsTable;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.Test;

class LimitBalancesTest {
  private final Limit limit = new StampedLimit(new StampedLock());
  private final LimitBalances balances = new LimitBalances(limit, Kind.SEMAPHORE, 0);

  private static TestRun test() {
    return new TestRun(
        new TestRules(
            "test",
            Duration.ZERO,
            false,
            false,
            lock -> false,
            (cycle, threads) -> {},
            new ThreadLocal<>(),
            verdict -> {}));
  }

  private static TestCall call(TestLink link) {
    return new TestCall(link, StatsTable.unlisted(Kind.SEMAPHORE), null, false);
  }

  private void take(TestRun test) {
    balances.take(call(test.own), 1, null);
  }

  private void release(TestRun test) {
    balances.giveBack(test.own, call(test.own), 1);
  }

  /** What it has leaked, or with a minus what it has released too often. */
  private long end(TestRun test) {
    long fault = 0;
    for (Balance balance : test.close()) {
      LimitBalances.Standing standing = balances.read(balance);
      long leaked =
          Math.max(
              0, standing.taken().stream().mapToLong(one -> one.left).sum() - standing.excused());
      balances.close(balance, leaked);
      fault += leaked - standing.surplus();
    }
    return fault;
  }

  @Test
  void anExtraReleaseIsItsOwnTestsAlthoughAnothersCrossesTheLimit() {
    TestRun innocent = test();
    TestRun guilty = test();
    take(innocent);
    take(guilty);
    release(guilty);
    release(guilty);
    assertThat(balances.read(guilty.balances().get(0)).undecided()).isTrue();
    release(innocent);
    assertThat(List.of(end(innocent), end(guilty))).containsExactly(0L, -1L);
  }

  @Test
  void oneTestsLeakDoesNotHideTheNextOnesExtraRelease() {
    TestRun leaker = test();
    take(leaker);
    assertThat(end(leaker)).isOne();
    TestRun next = test();
    release(next);
    assertThat(end(next)).isEqualTo(-1);
  }

  @Test
  void aTestMayReturnAFixturesPermitAndTakeItAgain() {
    balances.take(null, 1, null);
    TestRun test = test();
    release(test);
    take(test);
    assertThat(end(test)).isZero();
  }

  /** A permit comes back on its own test's thread, or on one that is linked to none. */
  @Test
  void noCorrectTestIsBlamedWhateverTheOthersDo() {
    Random random = new Random(14);
    TestRun[] running = {test(), test(), test()};
    int[] out = new int[running.length];
    for (int step = 0; step < 50_000; step++) {
      int which = random.nextInt(running.length);
      int move = random.nextInt(5);
      if (move < 2) {
        take(running[which]);
        out[which]++;
      } else if (move < 4 && out[which] > 0) {
        balances.giveBack(move == 2 ? running[which].own : null, null, 1);
        out[which]--;
      } else {
        assertThat(end(running[which])).as("step %d", step).isBetween(0L, (long) out[which]);
        running[which] = test();
        out[which] = 0;
      }
    }
  }
}
