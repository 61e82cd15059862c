package dev.holdup.audit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.Limit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The running tests' shares of one limit whose permits have no identity.
 *
 * <p>A test is taken to give back its own permits first. Any other release may be the return of
 * anybody's, so it excuses each test that has some out. A test has released too many only if all
 * that the others had out cannot account for it.
 */
final class LimitBalances extends WeakTable.Entry<Limit, LimitBalances> {
  /**
   * How one balance stands.
   *
   * @param excused so many of the permits in {@code taken} may have come back
   * @param undecided whether it has given back permits that another test may yet return as well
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

  /** Those of them for which a test has failed, and which can explain no other test's release. */
  @GuardedBy("this")
  private long lost;

  LimitBalances(Limit limit, Kind kind, long out) {
    super(limit, WeakTable.keyOf(limit, kind));
    this.kind = kind;
    this.out = out;
  }

  /** The deed is null if no test can have made it. */
  synchronized void take(@Nullable TestCall deed, long permits, @Nullable Object sync) {
    out += permits;
    Balance own = balance(deed == null ? null : deed.link);
    if (deed != null && own != null) {
      deed.left = permits;
      own.kept = sync;
      own.take(deed);
    }
  }

  /** A running call returns what it took. An earlier release may have been booked in its place. */
  synchronized void giveBackOwn(@Nullable TestLink link, Object call, long permits) {
    out -= permits;
    long rest = permits;
    for (int i = 0; i < balances.size(); i++) {
      rest -= balances.get(i).endOwn(call, rest);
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
              && (own.basis == TestLink.Basis.OWN
                  || (own.basis == TestLink.Basis.STARTED && own.test == other.test));
      if (other != own && !covered) {
        other.doubt(permits);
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
      if (one.test == link.test() && one.basis == link.basis()) {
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
    // A surplus that no running test accounts for must not be laid to the next one.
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
            && balance.basis != TestLink.Basis.MEANWHILE
            && balances.stream().anyMatch(one -> !one.test.equals(balance.test) && one.net > 0);
    return new Standing(
        List.copyOf(balance.taken),
        balance.unpaired + balance.doubt,
        balance.surplus,
        List.copyOf(balance.releases),
        undecided);
  }

  /** Its test has been judged, and has failed for so many permits. */
  synchronized void close(Balance balance, long leaked) {
    balances.remove(balance);
    lost += leaked;
    settle();
  }
}
