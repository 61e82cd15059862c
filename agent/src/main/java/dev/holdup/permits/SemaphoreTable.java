package dev.holdup.permits;

import dev.holdup.config.LockOptions;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.hooks.Untracked;
import dev.holdup.jdk.WeakTable;
import dev.holdup.library.KnownLibraries;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Room;
import dev.holdup.model.UserText;
import dev.holdup.site.Place;
import dev.holdup.site.Site;
import dev.holdup.site.Site.Operation;
import dev.holdup.site.Sites;
import dev.holdup.state.HoldStore;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every semaphore that is tracked. It gives each its name, and decides what it is for. */
public final class SemaphoreTable {
  private static final int MOST = Budget.SEMAPHORES.entries();

  /** So that one name's short-lived instances leave room for the others. */
  private static final int MOST_OF_A_NAME = MOST / 2;

  private static final int MOST_FOREIGN = MOST / 4;

  private final Room room = new Room(Budget.SEMAPHORES);
  private final WeakTable<Object, WatchedSemaphore> table = new WeakTable<>(room);
  private final Map<LockStats, SemaphoreName> names = new ConcurrentHashMap<>();

  /** Those that are marked as {@link Untracked}, until the watchdog may have made room. */
  private final Set<Integer> fullSites = ConcurrentHashMap.newKeySet();

  private final Sites sites;
  private final StatsTable stats;
  private final Health health;
  private final HoldListener listener;

  /** For the semaphores that are not the application's. */
  private final SemaphoreName foreign;

  public SemaphoreTable(Sites sites, StatsTable stats, Health health, HoldListener listener) {
    this.sites = sites;
    this.stats = stats;
    this.health = health;
    this.listener = listener;
    foreign = new SemaphoreName(StatsTable.unlisted(Kind.SEMAPHORE), sites, listener, health);
  }

  public @Nullable WatchedSemaphore get(Object sync) {
    return table.byIdentity(sync);
  }

  public void forEach(Consumer<WatchedSemaphore> action) {
    table.forEach(action);
  }

  /** Whether further permits must be counted on an earlier hold. */
  public boolean isCrowded() {
    return !HoldStore.haveRoom(true);
  }

  /** For a semaphore that the application has just created at this place. */
  public void created(Object sync, int permits, Place place, @Nullable String label) {
    SemaphoreName name = name(place, label);
    if (!takeRoom(sync, name, place)) {
      health.add(Health.Count.UNTRACKED_SEMAPHORES, 1);
      name.overflowed.set(true);
      return;
    }
    LockOptions options = name.stats.options;
    Long stated = options.limit();
    Capacity capacity = null;
    if (isStatedLimit(options)) {
      capacity =
          stated == null && permits <= 0
              ? Capacity.estimate(0, 0)
              : Capacity.known(stated == null ? permits : stated, false);
    } else if (mayBeLimit(options, place) && permits > 0) {
      capacity = Capacity.known(permits, false);
    }
    WatchedSemaphore semaphore =
        new WatchedSemaphore(sync, name, options, role(options, capacity, Role.LIMIT), capacity);
    if (capacity == null && mayBeLimit(options, place) && permits == 0) {
      semaphore.filler(place);
    }
    table.add(semaphore);
  }

  /**
   * For a semaphore whose creation was not seen, on its first use.
   *
   * @param hadSpare whether the use is an acquire that left permits over, as a signal's seldom does
   * @param configured the limit that its library gives, or zero
   */
  public WatchedSemaphore found(
      Object sync, Place place, @Nullable String label, boolean hadSpare, int configured) {
    SemaphoreName name = name(place, label);
    if (!takeRoom(sync, name, place)) {
      // Each use of an untracked one comes here, and nothing tells the instances apart.
      if (!name.overflowed.get() && !name.overflowed.getAndSet(true)) {
        health.add(Health.Count.UNTRACKED_SEMAPHORES, 1);
      }
      // A library's site gives each instance its own name.
      if (KnownLibraries.owner(place.site.className()) == null
          && place.id != Sites.NONE
          && fullSites.add(place.id)) {
        Untracked.mark(place.id, true);
      }
      return name.overflow;
    }
    LockOptions options = name.stats.options;
    Long stated = options.limit();
    boolean owned = KnownLibraries.owner(place.site.className()) != null;
    Integer inCode =
        isFilledByConstructor(place.site) ? null : sites.createdWith(place.site.lock());
    boolean declared = isStatedLimit(options);
    Capacity capacity = null;
    if (declared || (mayBeLimit(options, place) && (inCode == null || inCode > 0))) {
      capacity =
          stated != null
              ? Capacity.known(stated, true)
              : Capacity.estimate(
                  Syncs.count(sync, Hooks.PERMITS), inCode == null ? configured : inCode);
    }
    boolean sure = declared || inCode != null || owned || hadSpare;
    Role role = role(options, capacity, sure ? Role.LIMIT : Role.MAYBE_SIGNAL);
    WatchedSemaphore fresh = new WatchedSemaphore(sync, name, options, role, capacity);
    if (!namesWell(place, label)) {
      fresh.markStopgapName();
    }
    return add(fresh);
  }

  /** Returns the one that stands, should another thread have met the semaphore at the same time. */
  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  private WatchedSemaphore add(WatchedSemaphore fresh) {
    WatchedSemaphore added = table.add(fresh);
    if (added != fresh) {
      giveRoomBack(fresh.name);
    }
    return added;
  }

  /** For a semaphore of the JDK's own, or of code that is not watched. */
  public void foreign(Object sync, Role role) {
    if (!table.isFull() && foreign.instances.get() < MOST_FOREIGN) {
      foreign.instances.incrementAndGet();
      foreign.stats.retain();
      add(new WatchedSemaphore(sync, foreign, LockOptions.NONE, role, null));
    }
  }

  /**
   * Whether a call gives a semaphore the name of its field, or that which its library has for it.
   */
  public static boolean namesWell(Place place, @Nullable String label) {
    return KnownLibraries.owner(place.site.className()) != null
        ? label != null
        : place.site.field();
  }

  private static Role role(LockOptions options, @Nullable Capacity capacity, Role ifLimit) {
    return options.ignore() ? Role.IGNORED : capacity == null ? Role.SIGNAL : ifLimit;
  }

  private SemaphoreName name(Place place, @Nullable String label) {
    String given = libraryName(place, label);
    LockStats its =
        given == null ? place.stats(Kind.SEMAPHORE) : stats.named(given, Kind.SEMAPHORE);
    SemaphoreName known = names.get(its);
    if (known == null) {
      SemaphoreName fresh = new SemaphoreName(its, sites, listener, health);
      known = names.putIfAbsent(its, fresh);
      return known == null ? fresh : known;
    }
    return known;
  }

  private static @Nullable String libraryName(Place place, @Nullable String label) {
    if (label == null) {
      return null;
    }
    KnownLibraries.Owner owner = KnownLibraries.owner(place.site.className());
    return owner == null ? null : UserText.cut(owner.prefix() + UserText.cut(label));
  }

  private boolean takeRoom(Object sync, SemaphoreName name, Place place) {
    if (!room.admits(table.size(), place.isLasting())
        || name.instances.get() >= MOST_OF_A_NAME
        || !getsHash(sync)
        || !name.stats.retain()) {
      name.stats.use(false);
      return false;
    }
    name.instances.incrementAndGet();
    return true;
  }

  /** False for the one in two million whose hash the hooks could not tell from none. */
  private static boolean getsHash(Object sync) {
    int unused = System.identityHashCode(sync);
    return Syncs.hashBits(sync) != 0;
  }

  private static void giveRoomBack(SemaphoreName name) {
    name.instances.decrementAndGet();
    name.stats.release();
  }

  private static boolean isStatedLimit(LockOptions options) {
    return options.role() == LockOptions.Role.LIMIT
        || (options.role() == null && options.limit() != null);
  }

  private static boolean mayBeLimit(LockOptions options, Place place) {
    return options.role() == null && !KnownLibraries.isSignal(place.site.lock());
  }

  private boolean isFilledByConstructor(Site use) {
    for (int id : sites.in(use.className(), "<init>")) {
      Site site = sites.get(id);
      if (site != null && site.operation() == Operation.RELEASE && site.lock().equals(use.lock())) {
        return true;
      }
    }
    return false;
  }

  /**
   * The watchdog's turn: reads every limit, and forgets the semaphores that have been collected.
   *
   * @param action gets each reading, and whether its semaphore still exists
   */
  public void readAll(long now, BiConsumer<LimitReading, Boolean> action) {
    table.removeIf(
        semaphore -> {
          boolean gone = semaphore.refersTo(null);
          LimitReading reading = semaphore.read(now);
          if (reading != null) {
            action.accept(reading, !gone);
          }
          if (gone) {
            semaphore.closeBooks(now);
            giveRoomBack(semaphore.name);
          }
          return gone;
        });
    for (int site : List.copyOf(fullSites)) {
      fullSites.remove(site);
      Untracked.mark(site, false);
    }
    names.keySet().removeIf(LockStats::isForgotten);
  }

  /** The releases that are remembered for all names. */
  public List<Origin> releasers() {
    List<Origin> all = new ArrayList<>();
    names.values().forEach(name -> all.addAll(name.releasers.list()));
    return all;
  }
}
