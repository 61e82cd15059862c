package dev.holdup.pools;

import dev.holdup.state.HoldStore;
import dev.holdup.state.ThreadState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loans with no identity. A return ends a loan of its own thread if there is one, which is the best
 * guess at whom to blame. The ages are paired oldest first all the same, so that no guess makes a
 * loan look older than it must be. Its owner's monitor guards it.
 */
final class CountedLoans extends HoldStore {
  /** Past this many, the oldest are only counted. */
  private static final int MOST = 8192;

  /** The same when memory is short. */
  private static final int MOST_WHEN_SHORT = 8;

  /** How far back a thread's own loan is looked for. */
  private static final int SEARCHED = 256;

  /** A loan that is out, and the age that it has under every pairing. */
  record Aged(Loan loan, long since) {}

  private final Deque<Loan> out = new ArrayDeque<>(1);
  private final Deque<Long> starts = new ArrayDeque<>(1);
  private long forgotten;

  long size() {
    return out.size() + forgotten;
  }

  boolean isEmpty() {
    return out.isEmpty();
  }

  void add(Loan loan) {
    if (out.size() == MOST || (out.size() >= MOST_WHEN_SHORT && !haveRoom(true))) {
      dropOldest();
      forgotten++;
    }
    out.addLast(loan);
    starts.addLast(loan.since());
    grown();
  }

  @Override
  protected int extraEntries() {
    return out.size() - 1;
  }

  /** Takes out the thread's newest loan, if it has one. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  @Nullable Loan takeOwn(@Nullable ThreadState thread) {
    Iterator<Loan> loans = out.descendingIterator();
    for (int i = 0; i < SEARCHED && loans.hasNext(); i++) {
      Loan loan = loans.next();
      if (loan.thread == thread) {
        loans.remove();
        starts.removeFirst();
        return loan;
      }
    }
    return null;
  }

  @Nullable Loan takeOldest() {
    if (forgotten > 0) {
      forgotten--;
      return null;
    }
    starts.pollFirst();
    return out.pollFirst();
  }

  /** Follows the lender's own count, which was this at that time: some returns were not seen. */
  void keepAtMost(long count, long time) {
    long extra = size() - count;
    for (Iterator<Loan> loans = out.descendingIterator();
        extra > 0 && loans.hasNext() && loans.next().since() >= time; ) {
      extra--;
    }
    long counted = Math.max(0, Math.min(extra, forgotten));
    forgotten -= counted;
    for (long left = extra - counted; left > 0; left--) {
      dropOldest();
    }
  }

  private void dropOldest() {
    starts.removeFirst();
    out.removeFirst().end();
  }

  /** Oldest first. */
  List<Aged> list() {
    List<Aged> all = new ArrayList<>(out.size());
    Iterator<Long> times = starts.iterator();
    for (Loan loan : out) {
      all.add(new Aged(loan, times.next()));
    }
    return all;
  }
}
