package dev.holdup.pools;

import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Stamps;
import dev.holdup.jdk.IdentityTable;
import dev.holdup.jdk.SyncInternals;
import dev.holdup.model.Kind;
import dev.holdup.site.Place;
import dev.holdup.state.Hold;
import dev.holdup.state.Holder;
import dev.holdup.state.Ownerless;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One {@code StampedLock}, which itself knows only how often it is held. A hot site's hold that is
 * no sample leaves just its place and its time, which for a writer is all there is to know.
 */
public final class WatchedStamps extends IdentityTable.Entry<WatchedStamps>
    implements Lender, Ownerless {
  /** The holds in one mode. The lock's monitor guards the loans. */
  private static final class Side {
    final int mode;
    final CountedLoans loans = new CountedLoans();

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

  WatchedStamps(Object lock, Object tag) {
    super(lock, tag);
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
    if (mode == Hooks.WRITE && !(read.loans.isEmpty() && write.loans.isEmpty())) {
      forgetAll();
    }
  }

  public synchronized void taken(int mode, Loan loan) {
    if (mode == Hooks.WRITE) {
      forgetAll();
      write.stamp = 0;
    }
    side(mode).loans.add(loan);
  }

  /** Once a writer is in, every earlier hold is over, also if no hook saw it end. */
  private synchronized void forgetAll() {
    read.loans.keepAtMost(0, Long.MAX_VALUE);
    write.loans.keepAtMost(0, Long.MAX_VALUE);
  }

  /** Returns false if the hold may have been recorded, or have been a writer's long one. */
  public boolean returnQuietly(int mode) {
    Side side = side(mode);
    boolean brief = side.loans.isEmpty() && (mode == Hooks.READ || side.stamp == Hooks.tick);
    if (brief && mode == Hooks.WRITE) {
      side.stamp = 0;
    }
    return brief;
  }

  /** Takes the hold that this thread is ending out of the books, if they have it. */
  public synchronized @Nullable Loan takeBack(int mode, ThreadState thread) {
    Side side = side(mode);
    Loan loan = side.loans.takeOwn(thread);
    Place place = side.place;
    if (loan == null && (mode == Hooks.WRITE || place == null)) {
      // Among readers that go unrecorded, another thread's loan may well not be the one.
      loan = side.loans.takeOldest();
    }
    if (mode == Hooks.WRITE) {
      if (loan == null && place != null && side.stamp != 0) {
        loan =
            new Loan(
                new Hold.Start(thread, this, place.stats(Kind.WRITE_LOCK), place, side.stamp, 0));
      }
      side.stamp = 0;
    }
    return loan;
  }

  /** Drops the holds whose ends were not seen, and returns the others that are recorded. */
  public synchronized List<Holder> holders(long now) {
    List<Holder> holders = new ArrayList<>(0);
    for (Side side : List.of(write, read)) {
      if (!side.loans.isEmpty()) {
        side.loans.keepAtMost(Stamps.count(get(), side.mode), now);
        side.loans.list().forEach(one -> holders.add(Holder.of(one.loan(), this, 1)));
      }
    }
    return holders;
  }

  @Override
  public List<Holder> inTheWay(int key, long wanted) {
    List<Holder> holders = holders(wanted);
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
              null));
    }
    return holders;
  }
}
