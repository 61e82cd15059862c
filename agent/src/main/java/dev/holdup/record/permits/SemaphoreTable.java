package dev.holdup.record.permits;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.UserText;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.hooks.Untracked;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.Registry;
import dev.holdup.record.limit.Retries;
import dev.holdup.record.limit.StackTotal;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.Sites;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every semaphore that is tracked. It gives each its name, and decides what it is for. */
public final class SemaphoreTable {

  private static final int MOST_FOREIGN = Budget.SEMAPHORES.entries() / 4;

  final Places places;
  final ThreadTable threads;
  final Health health;
  final HoldListener listener;
  final Retries retries;
  private final Registry<SemaphoreLimit> table = new Registry<>(Budget.SEMAPHORES, 2);
  private final Map<LockStats, SemaphoreName> names = new ConcurrentHashMap<>();

  /** Those that are marked as {@link Untracked}, until the watchdog may have made room. */
  private final Set<Integer> fullSites = ConcurrentHashMap.newKeySet();

  private final StatsTable stats;

  /** For the semaphores that are not the application's. */
  private final SemaphoreName foreign;

  public SemaphoreTable(
      Places places,
      ThreadTable threads,
      StatsTable stats,
      Health health,
      HoldListener listener,
      Retries retries) {
    this.places = places;
    this.threads = threads;
    this.stats = stats;
    this.health = health;
    this.listener =
        (hold, calls, time) -> {
          if (hold.weight > 0) {
            hold.stats.demand.held(hold.since(), time);
          }
          listener.ended(hold, calls, time);
        };
    this.retries = retries;
    foreign = new SemaphoreName(StatsTable.unlisted(Kind.SEMAPHORE), this);
  }

  public @Nullable SemaphoreLimit find(Object sync) {
    return table.find(sync);
  }

  public void forEach(Consumer<SemaphoreLimit> action) {
    table.forEach(action);
  }

  /** For a semaphore that the application has just created at this place. */
  public void created(Object sync, int permits, Place place, @Nullable String label) {
    SemaphoreName name = name(place, label);
    if (!hasRoom(sync, name, place)) {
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
    SemaphoreLimit semaphore =
        new SemaphoreLimit(sync, name, options, role(options, capacity, Role.HELD), capacity);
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
  public SemaphoreLimit found(
      Object sync, Place place, @Nullable String label, boolean hadSpare, int configured) {
    SemaphoreName name = name(place, label);
    if (!hasRoom(sync, name, place)) {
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
        isFilledByConstructor(place.site) ? null : places.sites.createdWith(place.site.lock());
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
    Role role = role(options, capacity, sure ? Role.HELD : Role.MAYBE_SIGNAL);
    SemaphoreLimit fresh = new SemaphoreLimit(sync, name, options, role, capacity);
    if (!namesWell(place, label)) {
      fresh.markStopgapName();
    }
    return Objects.requireNonNullElse(table.add(fresh), name.overflow);
  }

  /** For a semaphore of the JDK's own, or of code that is not watched. */
  public void foreign(Object sync, Role role) {
    if (foreign.stats.instances.get() < MOST_FOREIGN) {
      table.add(new SemaphoreLimit(sync, foreign, LockOptions.NONE, role, null));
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
      SemaphoreName fresh = new SemaphoreName(its, this);
      known = names.putIfAbsent(its, fresh);
      return known == null ? fresh : known;
    }
    return known;
  }

  private static @Nullable String libraryName(Place place, @Nullable String label) {
    if (label == null) {
      return null;
    }
    Library.SemaphoreOwner owner = KnownLibraries.owner(place.site.className());
    return owner == null ? null : UserText.cut(owner.prefix() + UserText.cut(label));
  }

  private boolean hasRoom(Object sync, SemaphoreName name, Place place) {
    boolean room = table.hasRoom(name.stats, place.isLasting()) && getsHash(sync);
    if (!room) {
      name.stats.use(false);
    }
    return room;
  }

  /** False for the one in two million whose hash the hooks could not tell from none. */
  private static boolean getsHash(Object sync) {
    int unused = System.identityHashCode(sync);
    return Syncs.hashBits(sync) != 0;
  }

  private static boolean isStatedLimit(LockOptions options) {
    return options.role() == LockOptions.Role.LIMIT
        || (options.role() == null && options.limit() != null);
  }

  private static boolean mayBeLimit(LockOptions options, Place place) {
    return options.role() == null && !KnownLibraries.isSignal(place.site.lock());
  }

  private boolean isFilledByConstructor(Site use) {
    for (int id : places.sites.in(use.className(), "<init>")) {
      Site site = places.sites.get(id);
      if (site != null && site.operation() == Operation.RELEASE && site.lock().equals(use.lock())) {
        return true;
      }
    }
    return false;
  }

  /**
   * For the watchdog: reads every limit, and forgets the semaphores that have been collected.
   *
   * @param collected gets the last reading of each of those
   */
  public void readAll(long now, Consumer<LimitReading> action, Consumer<LimitReading> collected) {
    table.removeIf(
        semaphore -> {
          boolean gone = semaphore.refersTo(null);
          LimitReading reading = semaphore.read(now);
          if (reading != null) {
            (gone ? collected : action).accept(reading);
          }
          if (gone) {
            semaphore.stopAccounting(now);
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
  public List<StackTotal> releasers() {
    List<StackTotal> all = new ArrayList<>();
    names.values().forEach(name -> all.addAll(name.releasers.list()));
    return all;
  }
}
