package dev.holdup.record.limit;

import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.record.permits.PermitAccount;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Holder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that lets a limited number through: a semaphore, a pool, a stamped lock or an executor.
 * They differ in where their count comes from, and in whether a permit has an identity. Those
 * without are in a {@link PermitAccount}.
 */
public abstract class Limit extends WeakTable.Entry<Object, Limit> {
  /** Stands for every key or route of a pool. */
  public static final int ANY_KEY = 0;

  private volatile @Nullable LockStats named;
  private volatile Role role;
  private boolean released;

  protected Limit(@Nullable Object instance, long key, @Nullable LockStats stats, Role role) {
    super(instance, key);
    this.named = stats;
    this.role = role;
  }

  /** The totals of its name. A stamped lock has none: its name comes with each call. */
  public final LockStats stats() {
    return Objects.requireNonNull(named);
  }

  public final @Nullable LockStats statsIfNamed() {
    return named;
  }

  /** Its name, to the first caller that finds one. A hook and the watchdog may both remove it. */
  final synchronized @Nullable LockStats takeNameToRelease() {
    LockStats name = released ? null : named;
    released |= name != null;
    return name;
  }

  final void name(LockStats stats) {
    named = stats;
  }

  public final Role role() {
    return role;
  }

  protected final void role(Role now) {
    role = now;
  }

  /** Whether a permit that never comes back is a fault. */
  public boolean canLeak() {
    return role == Role.HELD;
  }

  /** Whether its size and every call since it was made are known, which can prove a surplus. */
  public boolean isFullyKnown() {
    return false;
  }

  /** How many permits of this kind are out by its own count, or MAX_VALUE if it keeps none. */
  public abstract long used(Kind kind);

  /** Null unless it is a semaphore that is a limit, or a pool. */
  public @Nullable DemandMeter demand() {
    return null;
  }

  /** See {@link DemandMeter#seeWaiting}. */
  public void seeWaiting(long permits) {
    DemandMeter meter = demand();
    if (meter != null) {
      meter.seeWaiting(permits);
    }
  }

  /**
   * For its {@link DemandMeter}, under its monitor: the permits of the callers that have been
   * served. One that has just been woken is not yet among them.
   *
   * @param above if no more than this are out, any figure up to it will do
   */
  protected long surelyUsed(long above) {
    return 0;
  }

  /** The same for the key or route with this hash. */
  protected long surelyUsed(int key, long above) {
    return 0;
  }

  /**
   * Who is in the way of its waiters, oldest first.
   *
   * @param key the hash of the key or route that they wait for
   * @param since when the oldest of them began to wait; for a semaphore, the present
   */
  public abstract List<Holder> holders(int key, long since);
}
