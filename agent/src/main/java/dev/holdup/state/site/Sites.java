package dev.holdup.state.site;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.libraries.JdkCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives each site the number that rewritten code passes to the hooks, for as long as its class is
 * loaded. An equal site gets the same number, so a class that is rewritten twice comes out the same
 * and costs no more.
 *
 * <p>An id's low bits are its slot, which is used again once the class is unloaded. The ids
 * themselves go on rising, so one that a lock or a thread still remembers never means another site.
 */
public final class Sites {
  /** The id of a site that did not fit. Code must not be rewritten to pass it. */
  public static final int NONE = 0;

  private static final Registration[] NO_SITES = {};

  private final Room room;
  private final AtomicInteger next;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicReferenceArray<@Nullable Registration> slots;
  private final Map<String, Registration[]> byClass = new ConcurrentHashMap<>();
  private final Map<String, Registration> creations = new ConcurrentHashMap<>();
  private final Map<String, Registration> refills = new ConcurrentHashMap<>();
  private final WeakTable<ClassLoader, LoaderSites> definers;
  private final LoaderSites permanent = new LoaderSites(null);
  private final ClassLoader system = ClassLoader.getSystemClassLoader();

  /** Starts numbering at {@code first}, above every id that an earlier attach issued. */
  public Sites(int first) {
    this(first, new Room(Budget.SITES));
  }

  public Sites(int first, int most) {
    this(first, new Room(most));
  }

  private Sites(int first, Room room) {
    this.room = room;
    int most = room.most();
    next = new AtomicInteger(first);
    // An eighth of the slots stay empty, so that a free one is soon found.
    slots = new AtomicReferenceArray<>(Integer.highestOneBit(most + most / 7 - 1) * 2);
    definers = new WeakTable<>(most / 2);
  }

  /** What is known of this loader's classes. Null if there is no room for one more loader. */
  public @Nullable LoaderSites definer(@Nullable ClassLoader loader) {
    LoaderSites known = peek(loader);
    return known != null || definers.isFull() ? known : definers.add(new LoaderSites(loader));
  }

  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  private @Nullable LoaderSites peek(@Nullable ClassLoader loader) {
    return loader == null || loader == system || JdkCode.isLoader(loader)
        ? permanent
        : definers.find(loader);
  }

  public boolean wasRewritten(Class<?> type) {
    LoaderSites definer = peek(type.getClassLoader());
    return definer != null && definer.hasRewritten(type.getName());
  }

  /** The same as below, for a class that is never unloaded. */
  public int register(Site site) {
    return register(site, permanent);
  }

  /** The site's id, or {@link #NONE} if there is no room for it or for its loader. */
  public int register(Site site, @Nullable LoaderSites definer) {
    if (definer == null) {
      return NONE;
    }
    while (true) {
      Registration[] known = of(site.className());
      for (Registration one : known) {
        if (same(site, one.site) && one.shareWith(definer)) {
          return one.id;
        }
      }
      Registration fresh = issue(site, definer);
      if (fresh == null) {
        return NONE;
      }
      Registration[] more = Arrays.copyOf(known, known.length + 1);
      more[known.length] = fresh;
      definer.sites.add(fresh);
      if (replace(site.className(), known, more)) {
        if (site.permits() != null && site.field()) {
          creations.put(site.lock(), fresh);
        } else if (site.resize().mayRefill() && site.field()) {
          refills.put(site.lock(), fresh);
        }
        return fresh.id;
      }
      definer.sites.remove(fresh);
      free(fresh);
    }
  }

  /** The same, and notes whether the site's code has hooks. */
  public int register(Site site, @Nullable LoaderSites definer, Hooking hooking) {
    int id = register(site, definer);
    Registration registered = registration(id);
    if (registered != null) {
      registered.hooking = hooking;
    }
    return id;
  }

  /** Whether any site of this class is in this state. */
  public boolean has(String className, Hooking hooking) {
    for (Registration one : of(className)) {
      if (one.hooking == hooking) {
        return true;
      }
    }
    return false;
  }

  /** Moves all of a class's sites that are in one state to another. */
  public void replace(String className, Hooking from, Hooking to) {
    for (Registration one : of(className)) {
      one.hooking = one.hooking == from ? to : one.hooking;
    }
  }

  /** The names of the classes that have a site which passes the test. */
  public Set<String> classesWith(BiPredicate<Site, Hooking> test) {
    Set<String> names = new HashSet<>();
    for (Registration[] ofClass : byClass.values()) {
      for (Registration one : ofClass) {
        if (test.test(one.site, one.hooking)) {
          names.add(one.site.className());
        }
      }
    }
    return names;
  }

  /** Not the record's own equals, which links a call site and so loads classes. */
  private static boolean same(Site one, Site other) {
    return one.operation() == other.operation()
        && one.bci() == other.bci()
        && one.line() == other.line()
        && one.resize() == other.resize()
        && one.methodName().equals(other.methodName())
        && one.descriptor().equals(other.descriptor())
        && one.lock().equals(other.lock());
  }

  private @Nullable Registration issue(Site site, LoaderSites definer) {
    if (!room.admits(count.getAndIncrement(), definer.isLasting())) {
      count.decrementAndGet();
      return null;
    }
    while (true) {
      int id = next.get();
      // After two billion, no id from the start is remembered anywhere but in its own slot.
      if (next.compareAndSet(id, id == Integer.MAX_VALUE - 1 ? 1 : id + 1)
          && slots.get(slot(id)) == null) {
        Registration fresh = new Registration(id, site, definer);
        if (slots.compareAndSet(slot(id), null, fresh)) {
          return fresh;
        }
      }
    }
  }

  private void free(Registration registration) {
    slots.set(slot(registration.id), null);
    count.decrementAndGet();
  }

  private int slot(int id) {
    return id & (slots.length() - 1);
  }

  private boolean replace(String className, Registration[] known, Registration[] wanted) {
    if (known.length == 0) {
      return byClass.putIfAbsent(className, wanted) == null;
    }
    return wanted.length == 0
        ? byClass.remove(className, known)
        : byClass.replace(className, known, wanted);
  }

  /** For the watchdog: forgets the classes of the loaders that have been collected. */
  void forgetUnloaded() {
    Set<String> classes = new HashSet<>();
    definers.removeIf(
        definer -> {
          boolean gone = definer.refersTo(null);
          if (gone) {
            definer.sites.stream().filter(Registration::leave).forEach(one -> end(one, classes));
            definer.forgetClasses();
          }
          return gone;
        });
    classes.forEach(this::dropEnded);
    room.shrinkTo(count.get());
  }

  private void end(Registration registration, Set<String> classes) {
    Site site = registration.site;
    classes.add(site.className());
    creations.remove(site.lock(), registration);
    refills.remove(site.lock(), registration);
    free(registration);
  }

  private void dropEnded(String className) {
    Registration[] known;
    Registration[] left;
    do {
      known = of(className);
      left = Arrays.stream(known).filter(one -> !one.hasEnded()).toArray(Registration[]::new);
    } while (left.length < known.length && !replace(className, known, left));
  }

  /** Null for an id of an earlier attach, or of a class that has been unloaded. */
  @Nullable Registration registration(int id) {
    Registration found = slots.get(slot(id));
    return found != null && found.id == id ? found : null;
  }

  /** The sites of all classes of this name. */
  Registration[] of(String className) {
    return byClass.getOrDefault(className, NO_SITES);
  }

  /** The site with this id, or null if this registry does not have it. */
  public @Nullable Site get(int id) {
    Registration found = registration(id);
    return found == null ? null : found.site;
  }

  /** The ids of the sites in all methods of this name. */
  public List<Integer> in(String className, String methodName) {
    List<Integer> ids = new ArrayList<>();
    for (Registration one : of(className)) {
      if (one.site.methodName().equals(methodName)) {
        ids.add(one.id);
      }
    }
    return ids;
  }

  /** The constant that the semaphore in this field is created with, if the code shows one. */
  public @Nullable Integer createdWith(String field) {
    Registration creation = creations.get(field);
    return creation == null ? null : creation.site.permits();
  }

  /** Whether the code has a release that looks like a refill of the semaphore in this field. */
  public boolean mayBeRefilled(String field) {
    return refills.containsKey(field);
  }

  /** The first id that has not been issued. */
  public int next() {
    return next.get();
  }
}
