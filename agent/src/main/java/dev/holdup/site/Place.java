package dev.holdup.site;

import dev.holdup.clock.RateLimit;
import dev.holdup.clock.Sampler;
import dev.holdup.hooks.Hooks;
import dev.holdup.library.KnownLibraries;
import dev.holdup.model.Kind;
import dev.holdup.site.Site.Operation;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import org.jspecify.annotations.Nullable;

/** A site that has run, with the totals that it adds to. */
public final class Place {
  public final int id;
  public final Site site;

  /** Whether the line to fix is in a caller, so that only a stack can show it. */
  public final boolean wrapper;

  /** For a synchronized method. */
  public final Reentries reentries = new Reentries();

  private final StatsTable table;
  private final RateLimit ownStacks = new RateLimit(2, 100);

  /** By kind: one line can take several, through the {@code Lock} interface. */
  private final @Nullable Totals[] byKind = new Totals[Kind.values().length];

  private record Totals(LockStats stats, Sampler sampler) {}

  Place(int id, Site site, StatsTable table) {
    this.id = id;
    this.site = site;
    this.table = table;
    this.wrapper = !KnownLibraries.isApplication(site.className());
  }

  /** The totals of the lock that this place names. */
  public LockStats stats(Kind kind) {
    return totals(kind).stats;
  }

  /**
   * A lock's sites are sampled apart, so that a rare slow one stays exact beside a hot one. A
   * monitor's are sampled together, because a re-entry shows only if the outer entry was recorded.
   */
  public Sampler sampler(Kind kind) {
    return totals(kind).sampler;
  }

  private Totals totals(Kind kind) {
    Totals known = byKind[kind.ordinal()];
    return known != null ? known : newTotals(kind);
  }

  private synchronized Totals newTotals(Kind kind) {
    Totals totals = byKind[kind.ordinal()];
    if (totals == null) {
      LockStats stats = table.named(site.lock(), kind);
      boolean together = kind == Kind.MONITOR || kind == Kind.SEMAPHORE;
      totals = new Totals(stats, together ? stats.sampler : stats.newSiteSampler());
      int index = Hooks.index(id, kind == Kind.READ_LOCK);
      if (stats.options.ignore()) {
        Hooks.HALVINGS[index] = Sampler.MOST_HALVINGS;
      } else if (kind != Kind.SEMAPHORE) {
        totals.sampler.govern(index, site.operation() == Operation.METHOD);
      }
      byKind[kind.ordinal()] = totals;
    }
    return totals;
  }

  /** Whether a hold that began here may ever have gone unrecorded. */
  public boolean wasEverHot() {
    if (site.operation() == Operation.ACQUIRE) {
      LockStats named = table.peek(site.lock(), Kind.SEMAPHORE);
      return named != null && named.sampler.wasEverHot();
    }
    for (Totals totals : byKind) {
      if (totals != null && totals.sampler.wasEverHot()) {
        return true;
      }
    }
    return false;
  }

  /**
   * The current thread's stack, if it can be afforded. A place has a small budget of its own, so
   * that a rare one is not starved by the others of its name.
   *
   * @param callersMatter whether the line to fix may be in a caller, although this is no wrapper
   */
  public static @Nullable CallStack stack(
      @Nullable Place place, LockStats stats, boolean callersMatter) {
    long now = Hooks.tick;
    boolean affordable =
        (place != null && place.ownStacks.take(now))
            || stats.affordsStack(callersMatter || place == null || place.wrapper, now);
    return affordable ? CallStack.here() : null;
  }

  public StackTraceElement frame() {
    return new StackTraceElement(site.className(), site.methodName(), site.file(), site.line());
  }

  /** Whether the frame is in this site's method, at any line. */
  public boolean isIn(StackTraceElement frame) {
    return frame.getClassName().equals(site.className())
        && frame.getMethodName().equals(site.methodName());
  }
}
