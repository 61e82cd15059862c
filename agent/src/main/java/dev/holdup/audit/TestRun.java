package dev.holdup.audit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.record.events.Event;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.state.threads.Hold;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One test. It ends, is judged after the grace period, and is closed. If it still holds something
 * that may be released, it is closed only after a last verdict, at the end of the run.
 */
final class TestRun {
  /** A stack costs microseconds, so further calls at the same line record only the line. */
  private static final int STACKS_PER_LINE = 100;

  private static final int LINES = 256;
  private static final int MOST_LISTED = 4096;

  /** An item that a pool has lent. */
  record Borrowed(TestCall call, PoolLimit pool, Hold loan, Object item) {}

  final TestRules rules;
  final TestLink own = new TestLink(this, TestLink.Relation.OWN, null, null, 0, true);
  final TestLink unlinked = new TestLink(this, TestLink.Relation.UNLINKED, null, null, 0, false);

  /** Threads race for these counts, which lets a few more stacks pass. */
  private final byte[] stacks = new byte[LINES];

  @GuardedBy("this")
  private final List<Balance> balances = new ArrayList<>();

  @GuardedBy("this")
  private final List<Borrowed> borrowed = new ArrayList<>();

  @GuardedBy("this")
  private final List<TestCall> refused = new ArrayList<>();

  @GuardedBy("this")
  private final List<Event.Nesting> nestings = new ArrayList<>();

  @GuardedBy("this")
  private int pruneAt = MOST_LISTED;

  /** The first deadlock that the test's threads were found in. The watchdog writes it. */
  volatile @Nullable AssertionError deadlock;

  private volatile boolean ended;
  private volatile boolean judged;
  private volatile boolean closed;

  TestRun(TestRules rules) {
    this.rules = rules;
  }

  boolean mayTakeStack(int site) {
    int line = site & (LINES - 1);
    boolean affordable = stacks[line] < STACKS_PER_LINE;
    if (affordable) {
      stacks[line]++;
    }
    return affordable;
  }

  void end() {
    ended = true;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean isJudged() {
    return judged;
  }

  boolean isClosed() {
    return closed;
  }

  /** Adds a balance, unless the test has been judged and nothing would close it. */
  synchronized boolean add(Balance balance) {
    return !judged && balances.add(balance);
  }

  synchronized void add(Borrowed one) {
    if (borrowed.size() >= pruneAt) {
      forgetReturned();
      pruneAt = Math.max(MOST_LISTED, 2 * borrowed.size());
    }
    borrowed.add(one);
  }

  @GuardedBy("this")
  private void forgetReturned() {
    List<Borrowed> all = List.copyOf(borrowed);
    borrowed.clear();
    for (Borrowed known : all) {
      if (!known.loan.isOver()) {
        borrowed.add(known);
      }
    }
  }

  synchronized void add(Event.Nesting nesting) {
    if (nestings.size() < MOST_LISTED) {
      nestings.add(nesting);
    }
  }

  synchronized void addRefused(TestCall release) {
    if (refused.size() < MOST_LISTED) {
      refused.add(release);
    }
  }

  synchronized List<Balance> balances() {
    return List.copyOf(balances);
  }

  synchronized List<Borrowed> borrowed() {
    return List.copyOf(borrowed);
  }

  synchronized List<TestCall> refused() {
    return List.copyOf(refused);
  }

  synchronized List<Event.Nesting> nestings() {
    return List.copyOf(nestings);
  }

  /**
   * Marks the test as judged, and keeps only what the last verdict needs.
   *
   * @return the balances that were dropped
   */
  synchronized List<Balance> postpone(Set<Balance> awaited) {
    judged = true;
    List<Balance> settled = balances.stream().filter(one -> !awaited.contains(one)).toList();
    balances.retainAll(awaited);
    forgetReturned();
    refused.clear();
    nestings.clear();
    return settled;
  }

  /**
   * Drops everything recorded, since threads may stay linked to the test for a long time.
   *
   * @return the balances that were dropped
   */
  synchronized List<Balance> close() {
    judged = true;
    closed = true;
    List<Balance> last = balances();
    List.of(balances, borrowed, refused, nestings).forEach(List::clear);
    return last;
  }
}
