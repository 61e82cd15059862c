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

/** Enters each call that the recorder passes on under the test that its thread works for. */
final class TestRecorder implements Auditor {
  private final WeakTable<Limit, LimitBalances> tallies =
      new WeakTable<>(new Room(Budget.TEST_TALLIES));
  private final TestLinks links;
  private final Health health;

  TestRecorder(TestLinks links, Health health) {
    this.links = links;
    this.health = health;
  }

  /** For a semaphore that is older than these books. */
  void open(SemaphoreLimit semaphore) {
    if (semaphore.isLimit()) {
      tally(semaphore, Kind.SEMAPHORE, semaphore.used(Kind.SEMAPHORE));
    }
  }

  /** Forgets the limits that have been collected. */
  void review() {
    tallies.removeIf(tally -> tally.refersTo(null));
  }

  /** A semaphore whose limit is stated may have been made with some of its permits out. */
  private LimitBalances tally(SemaphoreLimit semaphore, long justTaken) {
    return tally(
        semaphore,
        Kind.SEMAPHORE,
        semaphore.options.limit() == null
            ? 0
            : Math.max(0, semaphore.used(Kind.SEMAPHORE) - justTaken));
  }

  /** Takes how many are out, should this be the first that is heard of it. */
  private LimitBalances tally(Limit limit, Kind kind, long out) {
    LimitBalances known = tallies.find(limit, kind);
    if (known != null) {
      return known;
    }
    LimitBalances fresh = new LimitBalances(limit, kind, out);
    known = tallies.addIfRoom(fresh);
    if (known == null) {
      // It would hear of this call alone, and blame a test for a permit that does come back.
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
      fresh.clear();
    }
    return known != null ? known : fresh;
  }

  /** Null if no test can have made the current call. */
  private @Nullable TestCall deed(LockStats stats, @Nullable Place place) {
    TestLink link = links.any();
    return link == null ? null : new TestCall(link, stats, place, links.isOneRunning());
  }

  private @Nullable TestCall taking(LockStats stats, @Nullable Place place) {
    TestCall deed = deed(stats, place);
    if (deed != null) {
      deed.exempt = deed.link.test().hasEnded();
    }
    return deed;
  }

  @Override
  public void acquired(
      SemaphoreLimit semaphore,
      Object sync,
      @Nullable Place place,
      @Nullable CallToken call,
      long permits,
      boolean join) {
    TestCall deed = taking(semaphore.stats(), place);
    if (deed != null) {
      deed.key = call;
      deed.exempt |= join;
    }
    tally(semaphore, permits).take(deed, permits, sync);
  }

  @Override
  public void releasingOwn(SemaphoreLimit semaphore, CallToken call, long permits) {
    tally(semaphore, 0).giveBackOwn(links.any(), call, permits);
  }

  @Override
  public void releasing(
      SemaphoreLimit semaphore, @Nullable Place place, long permits, boolean odd) {
    TestCall deed = deed(semaphore.stats(), place);
    if (deed != null && odd) {
      deed.suspicion = 2;
    }
    tally(semaphore, 0).giveBack(deed == null ? null : deed.link, deed, permits);
  }

  /** A request that had to queue is answered on another thread, when its own may have moved on. */
  @Override
  public void lent(PoolLimit pool, Hold loan, @Nullable Object item) {
    TestCall deed =
        loan.thread.refersTo(Thread.currentThread()) ? taking(pool.stats(), null) : null;
    if (item == null) {
      tally(pool, Kind.POOL, 0).take(deed, 1, null);
    } else if (deed != null) {
      deed.link.test().add(new TestRun.Borrowed(deed, pool, loan, item));
    }
  }

  @Override
  public void stamped(StampedLimit lock, LockStats stats, Place place) {
    tally(lock, stats.kind, 0).take(taking(stats, place), 1, lock.get());
  }

  @Override
  public void returned(Limit limit, Kind kind) {
    tally(limit, kind, 0).giveBack(links.any(), null, 1);
  }

  @Override
  public void locked(Object sync, LockStats stats, Place place) {
    TestCall deed = taking(stats, place);
    if (deed != null) {
      links.current().locked(deed, sync, SyncInternals.holdCount(sync, stats.kind, deed.thread));
    }
  }

  @Override
  public void unlockingFrom(int site) {
    TestThread strand = links.peek(Thread.currentThread());
    if (strand != null) {
      strand.unlockingFrom(site);
    }
  }

  @Override
  public void unlocking(Object sync, Kind kind) {
    TestThread strand = links.peek(Thread.currentThread());
    if (strand != null) {
      strand.unlocking(sync, kind);
    }
  }

  @Override
  public void refused(LockStats stats, @Nullable Place place) {
    TestCall deed = deed(stats, place);
    if (deed != null) {
      deed.link.test().addRefused(deed);
    }
  }

  private @Nullable TestRun wantingOrders() {
    TestLink link = links.given(Thread.currentThread());
    return link != null && link.test().terms.lockOrder() ? link.test() : null;
  }

  @Override
  public int orderKey() {
    return System.identityHashCode(wantingOrders());
  }

  @Override
  public void nested(Event.Nesting nesting) {
    TestRun test = wantingOrders();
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
