package dev.holdup.site;

import dev.holdup.hooks.Hooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Gives each site the number that rewritten code passes to the hooks. An equal site gets the same
 * number, so a class that is rewritten twice or redeployed comes out the same and costs no more.
 */
public final class Sites {
  /** The id of a site that did not fit. Code must not be rewritten to pass it. */
  public static final int NONE = 0;

  private final int first;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicReferenceArray<Site> byId = new AtomicReferenceArray<>(Hooks.MAX_SITES);
  private final Map<String, int[]> byMethod = new ConcurrentHashMap<>();
  private final Map<String, Integer> createdWith = new ConcurrentHashMap<>();

  /** Starts numbering at {@code first}, above every id that an earlier attach issued. */
  public Sites(int first) {
    this.first = first;
  }

  /** The site's id, or {@link #NONE} when the registry is full. */
  public int register(Site site) {
    String key = site.className() + '.' + site.methodName();
    int id = NONE;
    while (true) {
      int[] known = byMethod.get(key);
      for (int i = 0; known != null && i < known.length; i++) {
        if (same(site, byId.get(known[i] - first))) {
          return known[i];
        }
      }
      if (id == NONE) {
        int index = count.get() < Hooks.MAX_SITES ? count.getAndIncrement() : Hooks.MAX_SITES;
        if (index >= Hooks.MAX_SITES) {
          return NONE;
        }
        byId.set(index, site);
        id = first + index;
      }
      int[] more = known == null ? new int[1] : Arrays.copyOf(known, known.length + 1);
      more[more.length - 1] = id;
      if (known == null
          ? byMethod.putIfAbsent(key, more) == null
          : byMethod.replace(key, known, more)) {
        Integer permits = site.permits();
        if (permits != null && site.field()) {
          createdWith.put(site.lock(), permits);
        }
        return id;
      }
    }
  }

  /** Not the record's own equals, which links a call site and so loads classes. */
  private static boolean same(Site one, Site other) {
    return one.operation() == other.operation()
        && one.bci() == other.bci()
        && one.line() == other.line()
        && one.resize() == other.resize()
        && one.descriptor().equals(other.descriptor())
        && one.lock().equals(other.lock());
  }

  /** The site with this id, or null if this registry did not issue it. */
  public @Nullable Site get(int id) {
    int index = index(id);
    return index >= 0 && index < Hooks.MAX_SITES ? byId.get(index) : null;
  }

  /** The id's position in this registry, from zero; negative for an earlier attach's id. */
  public int index(int id) {
    return id - first;
  }

  /** The ids of the sites in all methods of this name. */
  public List<Integer> in(String className, String methodName) {
    List<Integer> ids = new ArrayList<>();
    for (int id : byMethod.getOrDefault(className + '.' + methodName, new int[0])) {
      ids.add(id);
    }
    return ids;
  }

  /** The constant that the semaphore in this field is created with, if the code shows one. */
  public @Nullable Integer createdWith(String field) {
    return createdWith.get(field);
  }

  /** The first id that has not been issued. */
  public int next() {
    return first + count.get();
  }
}
