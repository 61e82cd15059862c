package dev.holdup.state.site;

import dev.holdup.state.stats.StatsTable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A site with its id. Loaders that define the same class share it, and the last one ends it. */
final class Registration {
  final int id;
  final Site site;

  /** Zero once it has ended, which is for good. */
  private final AtomicInteger definers = new AtomicInteger(1);

  /** A lasting one of them, if there has been one. */
  private volatile LoaderSites chief;

  private volatile @Nullable Place place;

  volatile Hooking hooking = Hooking.FIXED;

  Registration(int id, Site site, LoaderSites definer) {
    this.id = id;
    this.site = site;
    this.chief = definer;
  }

  /** Makes it last as long as this loader too. Returns false if it has ended. */
  boolean shareWith(LoaderSites definer) {
    int count;
    do {
      count = definers.get();
    } while (count > 0 && !definers.compareAndSet(count, count + 1));
    if (count > 0 && !definer.sites.add(this)) {
      definers.decrementAndGet();
    }
    if (count > 0 && !chief.isLasting()) {
      chief = definer;
    }
    return count > 0;
  }

  /** One of its loaders is gone. Returns whether that ended it. */
  synchronized boolean leave() {
    boolean last = definers.decrementAndGet() == 0;
    if (last && place != null) {
      place.forget();
    }
    return last;
  }

  boolean hasEnded() {
    return definers.get() == 0;
  }

  boolean isLasting() {
    return chief.isLasting();
  }

  /** Null if it has ended without ever running. */
  @Nullable Place place(StatsTable stats) {
    Place known = place;
    return known != null ? known : newPlace(stats);
  }

  private synchronized @Nullable Place newPlace(StatsTable stats) {
    if (place == null && !hasEnded()) {
      place = new Place(site, this, stats);
    }
    return place;
  }
}
