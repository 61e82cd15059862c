package dev.holdup.audit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.pools.Loan;
import dev.holdup.pools.WatchedPool;
import dev.holdup.record.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One test, from its start until it has been judged. */
final class TestRun {
  /** A stack costs microseconds. Further calls at one line have that line alone. */
  private static final int STACKS_A_LINE = 100;

  private static final int LINES = 256;
  private static final int MOST_LISTED = 4096;

  /** An item that a pool has lent. */
  record Borrowed(Deed deed, WatchedPool pool, Loan loan, Object item) {}

  final Terms terms;
  final Link own = new Link(this, Link.Basis.OWN, null, null, 0);
  final Link meanwhile = new Link(this, Link.Basis.MEANWHILE, null, null, 0);

  /** Threads race for these counts, which lets a few more stacks pass. */
  private final byte[] stacks = new byte[LINES];

  @GuardedBy("this")
  private final List<Balance> balances = new ArrayList<>();

  @GuardedBy("this")
  private final List<Borrowed> borrowed = new ArrayList<>();

  @GuardedBy("this")
  private final List<Deed> refused = new ArrayList<>();

  @GuardedBy("this")
  private final List<Event.Nesting> nestings = new ArrayList<>();

  @GuardedBy("this")
  private int pruneAt = MOST_LISTED;

  /** The first that its threads were found in. The watchdog writes it. */
  volatile @Nullable AssertionError deadlock;

  private volatile boolean ended;
  private volatile boolean judged;

  TestRun(Terms terms) {
    this.terms = terms;
  }

  boolean affordsStack(int site) {
    int line = site & (LINES - 1);
    boolean affordable = stacks[line] < STACKS_A_LINE;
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

  /** Returns false if it has been judged, and nobody would close the balance. */
  synchronized boolean add(Balance balance) {
    return !judged && balances.add(balance);
  }

  synchronized void add(Borrowed one) {
    if (borrowed.size() >= pruneAt) {
      List<Borrowed> all = List.copyOf(borrowed);
      borrowed.clear();
      for (Borrowed known : all) {
        if (!known.loan.isOver()) {
          borrowed.add(known);
        }
      }
      pruneAt = Math.max(MOST_LISTED, 2 * borrowed.size());
    }
    borrowed.add(one);
  }

  synchronized void add(Event.Nesting nesting) {
    if (nestings.size() < MOST_LISTED) {
      nestings.add(nesting);
    }
  }

  synchronized void addRefused(Deed release) {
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

  synchronized List<Deed> refused() {
    return List.copyOf(refused);
  }

  synchronized List<Event.Nesting> nestings() {
    return List.copyOf(nestings);
  }

  /**
   * Lets go of all that it has listed, since threads may be linked to it for long. Returns its
   * balances.
   */
  synchronized List<Balance> close() {
    judged = true;
    List<Balance> last = balances();
    List.of(balances, borrowed, refused, nestings).forEach(List::clear);
    return last;
  }
}
