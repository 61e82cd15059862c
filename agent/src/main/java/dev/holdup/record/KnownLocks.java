package dev.holdup.record;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.state.names.Caller;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/**
 * Whose lock it is, for a call that no site announced: the JDK's own, or the application's by way
 * of a method reference, reflection or a frame older than the attach.
 *
 * <p>The hooks inside the JDK report such a call only if its lock is watched. So a lock is watched
 * for good once it is known to get such calls, and for as long as it is quiet in case it does. To
 * find the others, locks that the recorder has never met are probed: their caller is looked up in
 * the stack, at a bounded rate.
 */
public final class KnownLocks {
  /** The site of a lock that the JDK uses for itself. */
  static final int JDK = -1;

  /** The site of a lock that is not watched. */
  static final int UNWATCHED = -2;

  private static final int MOST = Budget.KNOWN_LOCKS.entries();

  /** Each watched lock slows any hot one that happens to share its cell. */
  private static final int MOST_WATCHED_IN_CASE = 256;

  /** What is remembered of one synchronizer. */
  private static final class Known extends WeakTable.Entry<Object, Known> {
    final int cell;
    volatile int site;

    /** Whether it is known to get calls that no site announces. */
    volatile boolean unannounced;

    final AtomicBoolean watched = new AtomicBoolean();

    Known(Object sync, int site) {
      super(sync);
      this.cell = Cells.of(sync);
      this.site = site;
    }
  }

  private final ThreadTable threads;
  private final Places places;
  private final Names names;
  private final Health health;
  private final WeakTable<Object, Known> table = new WeakTable<>(MOST);
  private final RateLimit probes = Rate.WALKS_FOR_NEW_LOCKS.limit();
  private final RateLimit contendedWalks = Rate.WALKS_FOR_CONTENDED_LOCKS.limit();
  private final AtomicInteger watched = new AtomicInteger();
  private final AtomicBoolean probing = new AtomicBoolean();

  public KnownLocks(ThreadTable threads, Places places, Names names, Health health) {
    this.threads = threads;
    this.places = places;
    this.names = names;
    this.health = health;
  }

  /** A site has announced a call. */
  void announced(Object sync, Place place, boolean hot, boolean contended) {
    Known known = table.find(sync);
    if (known == null && (contended || !hot) && table.size() < MOST / 2) {
      known = table.add(new Known(sync, place.id));
    }
    if (known != null && !known.unannounced) {
      if (known.site != place.id) {
        known.site = place.id;
      }
      watch(known, !hot && (known.watched.get() || watched.get() < MOST_WATCHED_IN_CASE));
    }
  }

  /** This site will take the lock without announcing it. */
  void introduce(Object sync, int site) {
    Known known = table.find(sync);
    known = known != null || !hasRoom() ? known : table.add(new Known(sync, site));
    if (known != null) {
      known.site = site;
      known.unannounced = true;
      watch(known, true);
    }
  }

  /** Counts the lock that is turned away, if there is none. */
  private boolean hasRoom() {
    boolean full = table.isFull();
    if (full) {
      health.add(Health.Count.UNTRACKED_LOCKS, 1);
    }
    return !full;
  }

  private void watch(Known known, boolean wanted) {
    if (known.watched.get() != wanted && known.watched.compareAndSet(!wanted, wanted)) {
      watched.addAndGet(wanted ? 1 : -1);
      Cells.watch(known.cell, wanted ? 1 : -1);
    }
  }

  /** Whether a call that nobody announced is one that no token stands for either. */
  boolean isWatched(Object sync) {
    Known known = table.find(sync);
    return known != null && known.watched.get();
  }

  /** The site that last named the lock, or zero. */
  int lastSite(Object sync) {
    Known known = table.find(sync);
    return known == null ? 0 : known.site;
  }

  /**
   * A site, {@link #JDK} or {@link #UNWATCHED}, for a call that was not announced. What cannot be
   * told now counts as the JDK's.
   */
  int siteOf(Object sync, Kind kind, boolean contended) {
    boolean met = Syncs.hashBits(sync) != 0;
    if (!met && !contended && !spendProbe()) {
      return JDK;
    }
    Known known = table.find(sync);
    if (known != null) {
      return known.site;
    }
    boolean affordable = contended ? contendedWalks.take(Hooks.tick) : !met;
    if (!affordable || !places.areComplete()) {
      return JDK;
    }
    ThreadState thread = ThreadTable.isExempt(Thread.currentThread()) ? null : threads.current();
    Caller caller = thread == null ? null : names.caller(thread);
    if (caller == null) {
      return JDK;
    }
    Place place = names.placeOf(caller, Operation.LOCK);
    boolean unchanged = place != null && place.isUnchanged();
    if (unchanged && !contended) {
      return JDK;
    }
    int site = place != null ? place.id : caller.whose() == Caller.Whose.JDK ? JDK : UNWATCHED;
    // The JDK's locks can be many, and to forget one loses nothing. They get half the table at
    // most.
    if (place == null ? table.size() >= MOST / 2 : !hasRoom()) {
      return JDK;
    }
    table.add(new Known(sync, site));
    // A hot site says nothing if the lock looks free, and may then lose the race for it.
    if (place != null && !unchanged && !(contended && place.sampler(kind).isHot())) {
      introduce(sync, site);
    }
    return site;
  }

  /** Returns whether another lock may be probed. If not, none is until the watchdog says so. */
  boolean spendProbe() {
    boolean affordable = probes.take(Hooks.tick);
    if (!affordable && probing.compareAndSet(true, false)) {
      Cells.watch(Cells.UNMET, -1);
    }
    return affordable;
  }

  /** Has the hooks report locks that have never been met, once all sites are known. */
  public void resumeProbing() {
    if (places.areComplete() && probing.compareAndSet(false, true)) {
      Cells.watch(Cells.UNMET, 1);
    }
  }

  /**
   * For the watchdog: forgets the locks that are collected, or whose site is unloaded, and goes
   * through the application's others.
   */
  public void review(BiConsumer<Object, Place> action) {
    resumeProbing();
    table.removeIf(
        known -> {
          Object sync = known.get();
          int site = known.site;
          Place place = places.get(site);
          boolean gone = sync == null || (site > 0 && place == null);
          if (gone) {
            watch(known, false);
          } else if (sync != null && place != null) {
            if (place.isUnchanged() && !known.unannounced) {
              watch(known, false);
            }
            action.accept(sync, place);
          }
          return gone;
        });
  }
}
