package dev.holdup.site;

import dev.holdup.hooks.Hooks;
import dev.holdup.site.Site.Operation;
import dev.holdup.stats.StatsTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Finds a place by the id that rewritten code passes, or by a frame where it passes none. */
public final class Places {
  /** The bytecode index of a place that was made up for a frame, not seen in a class file. */
  private static final int UNSEEN = -2;

  private final Sites sites;
  private final StatsTable stats;
  private final AtomicReferenceArray<Place> byIndex = new AtomicReferenceArray<>(Hooks.MAX_SITES);

  public Places(Sites sites, StatsTable stats) {
    this.sites = sites;
    this.stats = stats;
  }

  /** Null for no site, and for a site of an earlier attach. */
  public @Nullable Place get(int id) {
    int index = sites.index(id);
    if (index < 0 || index >= Hooks.MAX_SITES) {
      return null;
    }
    Place place = byIndex.get(index);
    return place != null ? place : create(id, index);
  }

  private @Nullable Place create(int id, int index) {
    Site site = sites.get(id);
    if (site == null) {
      return null;
    }
    byIndex.compareAndSet(index, null, new Place(id, site, stats));
    return byIndex.get(index);
  }

  /** The places of one operation in the methods of the frame's name. */
  public List<Place> in(StackTraceElement frame, Operation operation) {
    List<Place> found = new ArrayList<>();
    for (int id : sites.in(frame.getClassName(), frame.getMethodName())) {
      Place place = get(id);
      if (place != null && place.site.operation() == operation && place.site.bci() != UNSEEN) {
        found.add(place);
      }
    }
    return found;
  }

  /**
   * The place of a call in this frame. A frame that was running during an attach has lost its line
   * and kept its bytecode index; pass -1 where that is not known.
   */
  public @Nullable Place at(StackTraceElement frame, int bci, Operation operation) {
    List<Place> candidates = in(frame, operation);
    int line = frame.getLineNumber();
    Place onLine = null;
    for (Place place : candidates) {
      boolean sameLine = line >= 0 && place.site.line() == line;
      if (place.site.bci() == bci && (line < 0 || sameLine)) {
        return place;
      }
      onLine = onLine == null && sameLine ? place : onLine;
    }
    if (onLine != null) {
      return onLine;
    }
    // A frame that still runs an earlier attach's code has neither the line nor the original index.
    return line < 0 && nameOneLock(candidates) ? candidates.get(0) : unnamed(frame, operation);
  }

  private static boolean nameOneLock(List<Place> places) {
    for (Place place : places) {
      if (!place.site.lock().equals(places.get(0).site.lock())) {
        return false;
      }
    }
    return !places.isEmpty();
  }

  /** A place for a frame in which no site is known, named after its method. */
  public @Nullable Place unnamed(StackTraceElement frame, Operation operation) {
    String function = function(frame);
    return get(
        sites.register(
            new Site(
                operation,
                function + "()",
                false,
                frame.getClassName(),
                frame.getMethodName(),
                "",
                function,
                frame.getFileName(),
                frame.getLineNumber(),
                UNSEEN,
                Site.Resize.NEVER,
                null)));
  }

  /** The frame's method as {@code Class.method}, a lambda's being the one that encloses it. */
  public String function(StackTraceElement frame) {
    for (int id : sites.in(frame.getClassName(), frame.getMethodName())) {
      Site site = sites.get(id);
      if (site != null) {
        return site.function();
      }
    }
    String method = frame.getMethodName();
    int counter = method.lastIndexOf('$');
    if (method.startsWith("lambda$") && counter > "lambda$".length()) {
      method = method.substring("lambda$".length(), counter);
    }
    return frame.getClassName() + '.' + method;
  }
}
