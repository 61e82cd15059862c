package dev.holdup.record.permits;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Slot;
import dev.holdup.hooks.Syncs;
import dev.holdup.record.limit.DemandMeter;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One semaphore: what it is for and, if it is a limit, its account.
 *
 * <p>There is no count of permits in use: that follows from the semaphore's own state. A limit is
 * raised before its permits appear and lowered after they are gone, and a hold leaves the account
 * before its permits are available. So nothing read under this monitor overstates how many permits
 * exist. Nothing under it waits, or calls the application.
 */
public final class SemaphoreLimit extends Limit {
  /** A thread, and a semaphore, must each have been this busy to be worth a slot. */
  private static final int WORTH_A_SLOT = 16;

  private static final int MANY_HOLDS = 256;

  public final LockOptions options;
  final SemaphoreName name;
  final DemandMeter demand;

  private volatile @Nullable Place filler;

  private volatile boolean stopgapName;

  /** Spares the threads that can get no slot a turn of the monitor. */
  private boolean slotsFull;

  @GuardedBy("this")
  private @Nullable SemaphoreAccount accounting;

  @GuardedBy("this")
  private @Nullable Slots slots;

  @GuardedBy("this")
  private int uses;

  SemaphoreLimit(
      @Nullable Object sync,
      SemaphoreName name,
      LockOptions options,
      Role role,
      @Nullable Capacity capacity) {
    super(sync, System.identityHashCode(sync), name.stats, role);
    this.name = name;
    this.options = options;
    this.demand = new DemandMeter(this, name.table.retries);

    this.accounting = capacity == null ? null : new SemaphoreAccount(name, capacity);
    if (role.isCounted() && sync != null) {
      name.stats.use(capacity != null);
    }
  }

  /** A semaphore whose code has a refill may yet turn out to be a rate limiter. */
  @Override
  public boolean canLeak() {
    return super.canLeak() && (hasStatedRole() || !name.refills.isExpected());
  }

  /** A method that waits for it also releases it, as none does with a signal. */
  public void markGuarding() {
    name.guarding = true;
    if (isLimit()) {
      name.stats.role(Role.HELD);
    }
  }

  /** Whether its holds are recorded. */
  public boolean isLimit() {
    return role().hasHolds();
  }

  /** The constructor that created it empty, while that may yet fill it. */
  public @Nullable Place filler() {
    return filler;
  }

  public void filler(@Nullable Place creator) {
    filler = creator;
  }

  /**
   * Whether it is older than the agent and has only just been met, in a call that could not name it
   * well: a waiter's, or a method reference's. It is then met anew in the first call that can.
   */
  public boolean hasStopgapName(long now) {
    return stopgapName && isJustMet(now);
  }

  private synchronized boolean isJustMet(long now) {
    return accounting == null || accounting.capacity.expectsOlderPermits(now);
  }

  void markStopgapName() {
    stopgapName = true;
  }

  /** Makes it count as collected. */
  public void forget(long now) {
    stopAccounting(now);
    clear();
  }

  /** Its creating constructor gives it permits, which makes it a limit. */
  public synchronized void fill(long permits) {
    if (accounting == null) {
      accounting = new SemaphoreAccount(name, Capacity.known(0, false));
      role(Role.HELD);
      name.stats.use(true);
    }
    resize(permits);
  }

  public synchronized void resize(long by) {
    if (accounting != null) {
      accounting.capacity.resize(by);
    }
    if (slots != null) {
      slots.lowerCeilings();
    }
  }

  /**
   * Whether this thread holds the only permit and is about to wait for it. That is how a gate is
   * used: another thread opens it with a release.
   */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  public synchronized boolean isShutBy(ThreadState thread) {
    PermitHold only = newestHold();
    return accounting != null
        && accounting.capacity.limit() == 1
        && accounting.account.size() == 1
        && only != null
        && only.thread == thread
        && !hasStatedRole();
  }

  /** It has turned out to be a gate or a rate limiter, whose permits are nobody's. */
  public void becomeSignal(long now) {
    name.stats.role(Role.SIGNAL);
    stopAccounting(now);
  }

  synchronized void stopAccounting(long now) {
    role(Role.SIGNAL);
    if (slots != null) {
      slots.withdrawAll(now);
      slots = null;
    }
    if (accounting != null) {
      accounting.account.writeOff(Long.MAX_VALUE);
    }
  }

  /** Whether it keeps all but one thread out, as a lock does. */
  public synchronized boolean isMutex() {
    return accounting != null && accounting.capacity.limit() == 1;
  }

  /** Whether each of its holds can afford to keep a stack. */
  public synchronized boolean hasFewHolds() {
    return accounting == null || accounting.account.size() < MANY_HOLDS;
  }

  /** The best guess at who is in a waiter's way. */
  public synchronized @Nullable PermitHold newestHold() {
    return accounting == null ? null : accounting.account.newest();
  }

  /** Moves what the current thread's slot has counted into the account. */
  public synchronized void spill(Slot slot, long now) {
    if (slots != null) {
      slots.spill(slot, now);
    }
  }

  /** Accounts for the current thread's acquisition. */
  public synchronized void take(PermitHold hold) {
    SemaphoreAccount active = inUse(hold.since());
    Object sync = get();
    if (active == null || sync == null) {
      return;
    }
    if (slots != null && hold.weight > 0 && hold.token == null) {
      slots.sampled(hold, hold.since());
    }
    long permits = hold.left;
    boolean own = active.add(hold);
    if (!own) {
      name.table.health.add(Health.Count.UNTRACKED_HOLDS, 1);
    } else if (hold.token != null || name.pattern.reach() != Reach.ANYWHERE) {
      hold.thread.holds.add(hold);
    }
    if (active.capacity.isEstimate()) {
      active.surpluses.check(available(sync), hold.since(), true, role() == Role.MAYBE_SIGNAL);
    }
    if (demandOf(permits) > 0) {
      demand.served(
          hold.thread.id(), hold.token != null && hold.token.again, permits, hold.since());
    }
  }

  /**
   * A caller that asks for every permit is waiting for the others to finish, whatever the limit.
   */
  public long demandOf(long permits) {
    return isLimit() && (permits == 1 || !isAll(permits)) ? permits : 0;
  }

  private synchronized boolean isAll(long permits) {
    return accounting != null && permits == accounting.capacity.limit();
  }

  @Override
  public DemandMeter demand() {
    return demand;
  }

  /** The count alone would include a woken waiter's permits, and those of a resize under way. */
  @Override
  protected synchronized long surelyUsed(long above) {
    long used = used(Kind.SEMAPHORE);
    return accounting == null || used <= above
        ? 0
        : Math.min(used, accounting.account.out() + (slots == null ? 0 : slots.out()));
  }

  /** The current thread's call will not return this hold. */
  synchronized void handOn(PermitHold hold, HoldState how) {
    if (accounting != null) {
      accounting.handOn(hold, how);
    }
  }

  /** Whether its permits are known to pass to other threads, as from a loop that starts tasks. */
  synchronized boolean mayHaveHandedOn() {
    return name.pattern.reach() == Reach.ANYWHERE
        || (accounting != null && !accounting.account.debts().isEmpty());
  }

  /** Accounts for a release, before its permits appear. Returns how many do not raise the limit. */
  public synchronized long release(Release release, Object sync) {
    SemaphoreAccount active = inUse(release.now());
    if (active == null || isRefilled(release, active, sync)) {
      return 0;
    }
    long limit = active.capacity.limit();
    // Nobody sends a signal to a semaphore that they have just taken one from.
    if (role() == Role.MAYBE_SIGNAL
        && (release.call() == null || active.account.handedOnBy(release.thread(), false) != null)) {
      role(Role.HELD);
    }
    if (slots != null && demandOf(release.permits()) > 0) {
      // Acquisitions in slots are not heard of, so their peak shows at the release that ends it.
      demand.measure(release.now());
    }
    if (slots != null) {
      slots.seeAvailable(available(sync));
    }
    boolean routine = release.apply(this, active);
    long available = available(sync) + release.permits();
    active.surpluses.check(available, release.now(), routine, role() == Role.MAYBE_SIGNAL);
    active.seeAvailable(available);
    return release.permits() - (active.capacity.isEstimate() ? 0 : active.capacity.limit() - limit);
  }

  /** Makes it a signal if this release shows that a timer refills it. */
  private boolean isRefilled(Release release, SemaphoreAccount active, Object sync) {
    if (name.refills.isOpen()) {
      boolean overflows = available(sync) + release.permits() > active.capacity.limit();
      name.refills.see(
          release, active.account.handedOnBy(release.thread(), false) != null, overflows);
    }
    return followsItsName(release.now());
  }

  /** Makes it a signal if any semaphore of its name has turned out to be a rate limiter. */
  private boolean followsItsName(long now) {
    boolean refilled = name.refills.isFound() && isLimit() && !hasStatedRole();
    if (refilled) {
      becomeSignal(now);
    }
    return refilled;
  }

  private boolean hasStatedRole() {
    return options.role() != null || options.limit() != null;
  }

  @Override
  public synchronized boolean isFullyKnown() {
    return accounting != null
        && !accounting.capacity.isEstimate()
        && !accounting.capacity.isPreAttach();
  }

  @Override
  public synchronized long used(Kind kind) {
    Object sync = get();
    return accounting == null || sync == null
        ? 0
        : Math.max(0, accounting.surpluses.ceiling() - available(sync));
  }

  @GuardedBy("this")
  private @Nullable SemaphoreAccount inUse(long now) {
    if (accounting != null) {
      accounting.use(now);
    }
    return isLimit() ? accounting : null;
  }

  /**
   * Gives the current thread a slot, if the name is hot.
   *
   * @param site where it has just handed on or returned a permit; negative for a call's own
   */
  public void arm(ThreadState thread, Object sync, int site, long now) {
    if (!name.stats.sampler.isHot()) {
      return;
    }
    boolean own = !slotsFull && thread.lastPermitCall().acquisitions() >= WORTH_A_SLOT;
    if (own || Slot.of(sync) != null || (site < 0 && Slot.lacksOneToBorrow(sync))) {
      synchronized (this) {
        uses = Math.min(uses + 1, WORTH_A_SLOT);
        if (accounting != null && uses == WORTH_A_SLOT && role() == Role.HELD) {
          slots =
              slots == null
                  ? new Slots(this, accounting, name.table.places, name.table.threads)
                  : slots;
          slots.arm(thread, sync, site, !own, now);
          slotsFull = slots.isFull();
        }
      }
    }
  }

  /** A method that may resize it has begun, so the recorder must hear of every call for now. */
  public void shutSlotsIfResizable() {
    if (!options.resize().isEmpty()) {
      synchronized (this) {
        if (slots != null) {
          slots.shut();
        }
      }
    }
  }

  private static long available(Object sync) {
    return Syncs.count(sync, Hooks.PERMITS);
  }

  @Override
  public synchronized List<Holder> holders(int key, long now) {
    if (accounting == null || !isLimit()) {
      return List.of();
    }
    if (slots != null) {
      slots.collect(now);
    }
    return accounting.account.holders(slots == null ? List.of() : slots.inCall());
  }

  /** How it stands, and what has happened since the last reading. Null if it is no limit. */
  synchronized @Nullable LimitReading read(long now) {
    followsItsName(now);
    if (slots != null) {
      slots.review(now);
      slotsFull = slots.isFull();
    }
    SemaphoreAccount active = accounting;
    if (active == null || !isLimit()) {
      return null;
    }
    Object sync = get();
    List<PermitHold> inSlots = slots == null ? List.of() : slots.inCall();
    long available = sync == null ? 0 : available(sync);
    if (sync != null) {
      name.stats.role(canLeak() || name.guarding ? Role.HELD : Role.MAYBE_SIGNAL);
      // A slot may also have an acquisition of this tick, which is not among those.
      long unseenSince = slots == null ? Long.MAX_VALUE : Hooks.tick;
      active.review(available, inSlots, unseenSince, role() == Role.MAYBE_SIGNAL, now);
    }
    LimitReading reading = active.read(this, available, inSlots, canLeak());
    // A collected semaphore has no count left to read.
    demand.review(reading.counts(), sync != null, now);
    return reading;
  }
}
