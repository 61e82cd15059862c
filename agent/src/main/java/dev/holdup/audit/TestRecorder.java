package dev.holdup.audit;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Event;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import org.jspecify.annotations.Nullable;

/** Records each acquire and release under the test that its thread works for. */
final class TestRecorder implements Auditor {
  private final WeakTable<Limit, LimitBalances> byLimit =
      new WeakTable<>(new Room(Budget.TEST_BALANCES));
  private final TestLinks links;
  private final Health health;

  TestRecorder(TestLinks links, Health health) {
    this.links = links;
    this.health = health;
  }

  /** Starts counting for a semaphore that existed before the audit began. */
  void open(SemaphoreLimit semaphore) {
    if (semaphore.isLimit()) {
      balancesOf(semaphore, Kind.SEMAPHORE, semaphore.used(Kind.SEMAPHORE));
    }
  }

  /** Forgets the limits that have been collected. */
  void review() {
    byLimit.removeIf(balances -> balances.refersTo(null));
  }

  /**
   * The balances of a semaphore. One whose limit is set by an option may have been created with
   * some permits already in use.
   */
  private LimitBalances balancesOf(SemaphoreLimit semaphore, long justTaken) {
    return balancesOf(
        semaphore,
        Kind.SEMAPHORE,
        semaphore.options.limit() == null
            ? 0
            : Math.max(0, semaphore.used(Kind.SEMAPHORE) - justTaken));
  }

  /**
   * Finds or creates the balances of a limit.
   *
   * @param out how many permits are already in use; ignored if the balances exist
   */
  private LimitBalances balancesOf(Limit limit, Kind kind, long out) {
    LimitBalances known = byLimit.find(limit, kind);
    if (known != null) {
      return known;
    }
    LimitBalances fresh = new LimitBalances(limit, kind, out);
    known = byLimit.addIfRoom(fresh);
    if (known == null) {
      // An unlisted entry would miss the release and report a false leak, so disable it.
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
      fresh.clear();
    }
    return known != null ? known : fresh;
  }

  /** Null if no test can have made the current call. */
  private @Nullable TestCall currentCall(LockStats stats, @Nullable Place place) {
    TestLink link = links.currentLink();
    return link == null ? null : new TestCall(link, stats, place, links.isOneRunning());
  }

  private @Nullable TestCall currentAcquire(LockStats stats, @Nullable Place place) {
    TestCall call = currentCall(stats, place);
    if (call != null) {
      call.exempt = call.link.test().hasEnded();
    }
    return call;
  }

  @Override
  public void acquired(
      SemaphoreLimit semaphore,
      Object sync,
      @Nullable Place place,
      @Nullable CallToken token,
      long permits,
      boolean join) {
    TestCall call = currentAcquire(semaphore.stats(), place);
    if (call != null) {
      call.token = token;
      call.exempt |= join;
    }
    balancesOf(semaphore, permits).take(call, permits, sync);
  }

  @Override
  public void releasingOwn(SemaphoreLimit semaphore, CallToken token, long permits) {
    balancesOf(semaphore, 0).giveBackOwn(links.currentLink(), token, permits);
  }

  @Override
  public void releasing(
      SemaphoreLimit semaphore, @Nullable Place place, long permits, boolean odd) {
    TestCall call = currentCall(semaphore.stats(), place);
    if (call != null && odd) {
      call.suspicion = 2;
    }
    balancesOf(semaphore, 0).giveBack(call == null ? null : call.link, call, permits);
  }

  /**
   * Records a borrow. A queued request may be granted on another thread, after the borrowing thread
   * has moved on to other work, so that one is charged to no test.
   */
  @Override
  public void lent(PoolLimit pool, Hold loan, @Nullable Object item) {
    TestCall call =
        loan.thread.refersTo(Thread.currentThread()) ? currentAcquire(pool.stats(), null) : null;
    if (item == null) {
      balancesOf(pool, Kind.POOL, 0).take(call, 1, null);
    } else if (call != null) {
      call.link.test().add(new TestRun.Borrowed(call, pool, loan, item));
    }
  }

  @Override
  public void stamped(StampedLimit lock, LockStats stats, Place place) {
    balancesOf(lock, stats.kind, 0).take(currentAcquire(stats, place), 1, lock.get());
  }

  @Override
  public void returned(Limit limit, Kind kind) {
    balancesOf(limit, kind, 0).giveBack(links.currentLink(), null, 1);
  }

  @Override
  public void locked(Object sync, LockStats stats, Place place) {
    TestCall call = currentAcquire(stats, place);
    if (call != null) {
      links.current().locked(call, sync, SyncInternals.holdCount(sync, stats.kind, call.thread));
    }
  }

  @Override
  public void unlockingFrom(int site) {
    TestThread testThread = links.peek(Thread.currentThread());
    if (testThread != null) {
      testThread.unlockingFrom(site);
    }
  }

  @Override
  public void unlocking(Object sync, Kind kind) {
    TestThread testThread = links.peek(Thread.currentThread());
    if (testThread != null) {
      testThread.unlocking(sync, kind);
    }
  }

  @Override
  public void refused(LockStats stats, @Nullable Place place) {
    TestCall call = currentCall(stats, place);
    if (call != null) {
      call.link.test().addRefused(call);
    }
  }

  private @Nullable TestRun testCheckingLockOrder() {
    TestLink link = links.given(Thread.currentThread());
    return link != null && link.test().rules.lockOrder() ? link.test() : null;
  }

  @Override
  public int orderKey() {
    return System.identityHashCode(testCheckingLockOrder());
  }

  @Override
  public void nested(Event.Nesting nesting) {
    TestRun test = testCheckingLockOrder();
    if (test != null) {
      test.add(nesting);
    }
  }

  @Override
  public void handingOver(Object threadOrTask) {
    links.handOver(threadOrTask);
  }

  @Override
  public void takingUp(@Nullable Object task) {
    links.current().link = links.beginning(task);
  }

  @Override
  public void beginning(Object task) {
    links.current().enter(links.beginning(task));
  }

  @Override
  public void finished() {
    links.current().leave();
  }
}
