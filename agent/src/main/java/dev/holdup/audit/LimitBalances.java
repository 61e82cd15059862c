package dev.holdup.audit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.Limit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The running tests' balances of one limit whose permits have no identity.
 *
 * <p>A test is assumed to release its own permits first. Any other release may return any test's
 * permit, so no test that holds some is blamed for that many. A test has released too many only if
 * the permits that all others held cannot explain its releases.
 */
final class LimitBalances extends WeakTable.Entry<Limit, LimitBalances> {
  /**
   * A snapshot of one balance.
   *
   * @param excused how many of the permits in {@code taken} may have been released
   * @param undecided whether the test has released permits that another test may still release too
   */
  record Standing(
      List<TestCall> taken,
      long excused,
      long surplus,
      List<TestCall> releases,
      boolean undecided) {}

  final Kind kind;

  @GuardedBy("this")
  private final List<Balance> balances = new ArrayList<>(2);

  /** All permits that are out, whoever took them. */
  @GuardedBy("this")
  private long out;

  /** Permits already reported as a test's leak, which cannot explain another test's release. */
  @GuardedBy("this")
  private long lost;

  LimitBalances(Limit limit, Kind kind, long out) {
    super(limit, WeakTable.keyOf(limit, kind));
    this.kind = kind;
    this.out = out;
  }

  /**
   * Records an acquire.
   *
   * @param call null if no test can have made it
   * @param sync the synchronizer to keep alive until the test is judged
   */
  synchronized void take(@Nullable TestCall call, long permits, @Nullable Object sync) {
    out += permits;
    Balance own = balance(call == null ? null : call.link);
    if (call != null && own != null) {
      call.left = permits;
      own.kept = sync;
      own.take(call);
    }
  }

  /**
   * Records a release in the method call that acquired. If an earlier release has already been
   * matched with that acquire, this one counts as a release from outside.
   */
  synchronized void giveBackOwn(@Nullable TestLink link, Object token, long permits) {
    out -= permits;
    long rest = permits;
    for (int i = 0; i < balances.size(); i++) {
      rest -= balances.get(i).endOwn(token, rest);
    }
    Balance own = rest > 0 ? balance(link) : null;
    if (link != null && own != null) {
      own.giveBack(link, null, rest);
    }
    settle();
  }

  @SuppressWarnings("ReferenceEquality") // Balances and tests are identities.
  synchronized void giveBack(@Nullable TestLink link, @Nullable TestCall release, long permits) {
    out -= permits;
    Balance own = balance(link);
    if (link != null && own != null) {
      own.giveBack(link, release, permits);
    }
    for (Balance other : balances) {
      boolean covered =
          own != null
              && own.net >= 0
              && (own.relation == TestLink.Relation.OWN
                  || (own.relation == TestLink.Relation.STARTED && own.test == other.test));
      if (other != own && !covered) {
        other.addMaybeReturned(permits);
      }
    }
    settle();
  }

  @GuardedBy("this")
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  private @Nullable Balance balance(@Nullable TestLink link) {
    Limit limit = get();
    if (link == null || limit == null) {
      return null;
    }
    for (Balance one : balances) {
      if (one.test == link.test() && one.relation == link.relation()) {
        return one;
      }
    }
    Balance fresh = new Balance(this, link, limit);
    return fresh.test.add(fresh) && balances.add(fresh) ? fresh : null;
  }

  @GuardedBy("this")
  private void settle() {
    long debts = 0;
    for (Balance one : balances) {
      debts += one.debt();
    }
    // A surplus that no running test accounts for must not be blamed on the next one.
    out = Math.max(out, -debts);
    long others = out + debts;
    lost = Math.min(lost, others);
    for (Balance one : balances) {
      one.surplus = Math.max(one.surplus, one.debt() - (others - lost));
    }
  }

  synchronized Standing read(Balance balance) {
    long testsNet =
        balances.stream()
            .filter(one -> one.test.equals(balance.test))
            .mapToLong(one -> one.net + one.surplus)
            .sum();
    boolean undecided =
        testsNet < 0
            && balance.relation != TestLink.Relation.UNLINKED
            && balances.stream().anyMatch(one -> !one.test.equals(balance.test) && one.net > 0);
    return new Standing(
        List.copyOf(balance.taken),
        balance.unpaired + balance.maybeReturned,
        balance.surplus,
        List.copyOf(balance.releases),
        undecided);
  }

  /**
   * Removes the balance of a test that has been judged.
   *
   * @param leaked how many permits the test was reported to have leaked
   */
  synchronized void close(Balance balance, long leaked) {
    balances.remove(balance);
    lost += leaked;
    settle();
  }
}
