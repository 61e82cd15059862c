package dev.holdup.record.pools;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Stamps;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.permits.PermitAccount;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@code StampedLock}, which itself knows only how often it is held. A hot site's hold that is
 * no sample leaves just its place and its time, which for a writer is all there is to know.
 */
public final class StampedLimit extends Limit {
  /** The holds in one mode. The lock's monitor guards the loans. */
  private static final class Side {
    final int mode;
    final PermitAccount loans = new PermitAccount(null);

    // The last hold that was not recorded. The stamp is zero once a writer's is over.
    @Nullable Place place;
    long stamp;

    Side(int mode) {
      this.mode = mode;
    }
  }

  private final Side read = new Side(Hooks.READ);
  private final Side write = new Side(Hooks.WRITE);

  /** Where a view of it was last seen to be called. */
  private @Nullable Place viewed;

  public StampedLimit(Object lock) {
    super(lock, System.identityHashCode(lock), null, Role.HELD);
  }

  @Override
  public long used(Kind kind) {
    return Stamps.count(get(), kind == Kind.READ_LOCK ? Hooks.READ : Hooks.WRITE);
  }

  private Side side(int mode) {
    return mode == Hooks.READ ? read : write;
  }

  public @Nullable Place viewedAt() {
    return viewed;
  }

  public void viewedAt(Place place) {
    viewed = place;
  }

  /** Readers share these fields' cache line, so they write no more than needed. */
  @SuppressWarnings("ReferenceEquality") // Places are identities.
  public void takenQuietly(int mode, Place place) {
    Side side = side(mode);
    if (side.place != place) {
      side.place = place;
    }
    if (side.stamp != Hooks.tick) {
      side.stamp = Hooks.tick;
    }
    if (mode == Hooks.WRITE && read.loans.size() + write.loans.size() > 0) {
      forgetAll();
    }
  }

  public synchronized void taken(int mode, PermitHold loan) {
    if (mode == Hooks.WRITE) {
      forgetAll();
      write.stamp = 0;
    }
    side(mode).loans.add(loan);
  }

  /** Once a writer is in, every earlier hold is over, also if no hook saw it end. */
  private synchronized void forgetAll() {
    read.loans.trimTo(0, Long.MAX_VALUE);
    write.loans.trimTo(0, Long.MAX_VALUE);
  }

  /** Returns false if the hold may have been recorded, or have been a writer's long one. */
  public boolean returnQuietly(int mode) {
    Side side = side(mode);
    boolean brief = side.loans.size() == 0 && (mode == Hooks.READ || side.stamp == Hooks.tick);
    if (brief && mode == Hooks.WRITE) {
      side.stamp = 0;
    }
    return brief;
  }

  /** Removes and returns the hold that this thread is ending, if it was recorded. */
  public synchronized @Nullable Hold takeBack(int mode, ThreadState thread) {
    Side side = side(mode);
    PermitHold ended = side.loans.handedOnBy(thread, true);
    Place place = side.place;
    if (ended == null && (mode == Hooks.WRITE || place == null)) {
      // Among readers that go unrecorded, another thread's loan may well not be the one.
      ended = side.loans.oldestHandedOn();
    }
    Hold loan = side.loans.detach(ended);
    if (mode == Hooks.WRITE) {
      if (ended == null && place != null && side.stamp != 0) {
        loan =
            new Hold(
                new Hold.Start(thread, this, place.stats(Kind.WRITE_LOCK), place, side.stamp, 0));
      }
      side.stamp = 0;
    }
    return loan;
  }

  /** Drops the holds whose ends were not seen, and returns the others that are recorded. */
  public synchronized List<Holder> recorded(long now) {
    List<Holder> holders = new ArrayList<>(0);
    for (Side side : List.of(write, read)) {
      if (side.loans.size() > 0) {
        side.loans.trimTo(Stamps.count(get(), side.mode), now);
        holders.addAll(side.loans.holders(List.of()));
      }
    }
    return holders;
  }

  @Override
  public List<Holder> holders(int key, long wanted) {
    List<Holder> holders = recorded(wanted);
    Side side = Stamps.count(get(), Hooks.WRITE) > 0 ? write : read;
    int count = Stamps.count(get(), side.mode);
    if (holders.isEmpty() && count > 0) {
      Kind kind = SyncInternals.kind(side.mode);
      Place place = side.mode == Hooks.READ || side.stamp != 0 ? side.place : null;
      long since = place != null && side.mode == Hooks.WRITE ? side.stamp : wanted;
      holders.add(
          new Holder(
              null,
              "unknown",
              null,
              this,
              kind,
              count,
              since,
              place == null ? null : place.stats(kind),
              place,
              null,
              HoldState.HANDED_ON,
              true));
    }
    return holders;
  }
}
