package dev.holdup.audit;

import dev.holdup.hooks.CallToken;
import dev.holdup.jdk.SyncInternals;
import dev.holdup.jdk.WeakTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Room;
import dev.holdup.permits.Limit;
import dev.holdup.permits.WatchedSemaphore;
import dev.holdup.pools.WatchedPool;
import dev.holdup.pools.WatchedStamps;
import dev.holdup.record.Auditor;
import dev.holdup.record.Event;
import dev.holdup.site.Place;
import dev.holdup.state.Hold;
import dev.holdup.stats.LockStats;
import org.jspecify.annotations.Nullable;

/** Enters each call that the recorder passes on under the test that its thread works for. */
final class Books implements Auditor {
  private final WeakTable<Limit, Tally> tallies = new WeakTable<>(new Room(Budget.TEST_TALLIES));
  private final Links links;
  private final Health health;

  Books(Links links, Health health) {
    this.links = links;
    this.health = health;
  }

  /** For a semaphore that is older than these books. */
  void open(WatchedSemaphore semaphore) {
    if (semaphore.isLimit()) {
      tally(semaphore, Kind.SEMAPHORE, semaphore.used(Kind.SEMAPHORE));
    }
  }

  /** Forgets the limits that have been collected. */
  void review() {
    tallies.removeIf(tally -> tally.refersTo(null));
  }

  /** A semaphore whose limit is stated may have been made with some of its permits out. */
  private Tally tally(WatchedSemaphore semaphore, long justTaken) {
    return tally(
        semaphore,
        Kind.SEMAPHORE,
        semaphore.options.limit() == null
            ? 0
            : Math.max(0, semaphore.used(Kind.SEMAPHORE) - justTaken));
  }

  /** Takes how many are out, should this be the first that is heard of it. */
  private Tally tally(Limit limit, Kind kind, long out) {
    Tally known = tallies.find(limit, kind);
    if (known != null) {
      return known;
    }
    Tally fresh = new Tally(limit, kind, out);
    known = tallies.addIfRoom(fresh);
    if (known == null) {
      // It would hear of this call alone, and blame a test for a permit that does come back.
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
      fresh.clear();
    }
    return known != null ? known : fresh;
  }

  /** Null if no test can have made the current call. */
  private @Nullable Deed deed(LockStats stats, @Nullable Place place) {
    Link link = links.any();
    return link == null ? null : new Deed(link, stats, place, links.isOneRunning());
  }

  private @Nullable Deed taking(LockStats stats, @Nullable Place place) {
    Deed deed = deed(stats, place);
    if (deed != null) {
      deed.exempt = deed.link.test().hasEnded();
    }
    return deed;
  }

  @Override
  public void acquired(
      WatchedSemaphore semaphore,
      Object sync,
      @Nullable Place place,
      @Nullable CallToken call,
      long permits,
      boolean join) {
    Deed deed = taking(semaphore.stats(), place);
    if (deed != null) {
      deed.key = call;
      deed.exempt |= join;
    }
    tally(semaphore, permits).take(deed, permits, sync);
  }

  @Override
  public void releasingOwn(WatchedSemaphore semaphore, CallToken call, long permits) {
    tally(semaphore, 0).giveBackOwn(links.any(), call, permits);
  }

  @Override
  public void releasing(
      WatchedSemaphore semaphore, @Nullable Place place, long permits, boolean odd) {
    Deed deed = deed(semaphore.stats(), place);
    if (deed != null && odd) {
      deed.suspicion = 2;
    }
    tally(semaphore, 0).giveBack(deed == null ? null : deed.link, deed, permits);
  }

  /** A request that had to queue is answered on another thread, when its own may have moved on. */
  @Override
  public void lent(WatchedPool pool, Hold loan, @Nullable Object item) {
    Deed deed = loan.thread.refersTo(Thread.currentThread()) ? taking(pool.stats(), null) : null;
    if (item == null) {
      tally(pool, Kind.POOL, 0).take(deed, 1, null);
    } else if (deed != null) {
      deed.link.test().add(new TestRun.Borrowed(deed, pool, loan, item));
    }
  }

  @Override
  public void stamped(WatchedStamps lock, LockStats stats, Place place) {
    tally(lock, stats.kind, 0).take(taking(stats, place), 1, lock.get());
  }

  @Override
  public void returned(Limit limit, Kind kind) {
    tally(limit, kind, 0).giveBack(links.any(), null, 1);
  }

  @Override
  public void locked(Object sync, LockStats stats, Place place) {
    Deed deed = taking(stats, place);
    if (deed != null) {
      links.current().locked(deed, sync, SyncInternals.holdCount(sync, stats.kind, deed.thread));
    }
  }

  @Override
  public void unlockingFrom(int site) {
    Strand strand = links.peek(Thread.currentThread());
    if (strand != null) {
      strand.unlockingFrom(site);
    }
  }

  @Override
  public void unlocking(Object sync, Kind kind) {
    Strand strand = links.peek(Thread.currentThread());
    if (strand != null) {
      strand.unlocking(sync, kind);
    }
  }

  @Override
  public void refused(LockStats stats, @Nullable Place place) {
    Deed deed = deed(stats, place);
    if (deed != null) {
      deed.link.test().addRefused(deed);
    }
  }

  private @Nullable TestRun wantingOrders() {
    Link link = links.given(Thread.currentThread());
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
