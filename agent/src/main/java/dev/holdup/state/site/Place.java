package dev.holdup.state.site;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Sampler;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import org.jspecify.annotations.Nullable;

/** A site that has run, with the totals that it adds to. */
public final class Place {
  public final int id;
  public final Site site;

  /** Whether the line to fix is in a caller, so that only a stack can show it. */
  public final boolean wrapper;

  /** Whether it is in the application's own code. */
  public final boolean application;

  /** For a synchronized method. */
  public final Reentries reentries = new Reentries();

  /** Whether it is a block that may lock an object whose own class has another name for it. */
  final boolean renamable;

  volatile MonitorNames.@Nullable Route route;

  /** See {@link Places#leavesLocked}. Null until somebody asks. */
  volatile @Nullable Boolean leavesLocked;

  private final StatsTable table;

  /** The site whose class has the name; null for a frame of which no class is known. */
  private final @Nullable Registration source;

  /** Its own site, which is another for a block that is named after its monitor's class. */
  private final @Nullable Registration own;

  private volatile boolean forgotten;

  private final RateLimit ownStacks = Rate.STACKS_OF_A_PLACE.limit();

  /** By kind: one line can take several, through the {@code Lock} interface. */
  private final @Nullable Totals[] byKind = new Totals[Kind.RECORDED.size()];

  private record Totals(LockStats stats, Sampler sampler) {}

  Place(Site site, Registration registration, StatsTable table) {
    this(site, registration, registration, table);
  }

  /**
   * For a frame whose loader is not known. It has no id, and keeps nothing from being forgotten.
   */
  Place(Site site, StatsTable table) {
    this(site, null, null, table);
    forgotten = true;
  }

  private Place(
      Site site, @Nullable Registration own, @Nullable Registration source, StatsTable table) {
    this.id = own == null ? Sites.NONE : own.id;
    this.own = own;
    this.site = site;
    this.source = source;
    this.table = table;
    this.wrapper = KnownLibraries.isWrapper(site.className());
    this.application = Application.contains(site.className());
    this.renamable =
        site.operation() == Operation.BLOCK
            && (site.field() || site.lock().endsWith("()"))
            && !JdkCode.isClass(site.className())
            && !table.hasOptions(site.lock());
  }

  /** The same block, for a monitor that has the name of this other site. */
  Place namedAs(Registration other) {
    return new Place(site.named(other.site.lock()), own, other, table);
  }

  /** Whether its code runs without hooks until it makes threads wait. */
  public boolean isUnchanged() {
    return own != null && own.hooking == Hooking.UNCHANGED;
  }

  /** Whether its class has been unloaded. */
  public boolean isForgotten() {
    return forgotten;
  }

  /** Whether it is in an application's lasting code, and not in a script's. */
  public boolean isLasting() {
    return source != null && source.isLasting();
  }

  /** Gives up its names and its id. What still refers to it can go on reading it. */
  synchronized void forget() {
    forgotten = true;
    route = null;
    for (Totals totals : byKind) {
      if (totals != null) {
        int index = Hooks.index(id, totals.stats.kind == Kind.READ_LOCK);
        totals.sampler.removeSite(index);
        totals.stats.dropSiteSampler(totals.sampler);
        totals.stats.release();
      }
    }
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
    if (totals == null && forgotten) {
      LockStats stats = table.named(site.lock(), kind);
      return new Totals(stats, stats.sampler);
    }
    if (totals == null) {
      LockStats stats = table.retain(site.lock(), kind, isLasting());
      if (application) {
        stats.markApplications();
      }
      boolean together = kind == Kind.MONITOR || kind == Kind.SEMAPHORE;
      totals = new Totals(stats, together ? stats.sampler : stats.newSiteSampler());
      int index = Hooks.index(id, kind == Kind.READ_LOCK);
      if (stats.options.ignore()) {
        // A block that has the name from one monitor's class may lock others too.
        if (source != null && source.id == id) {
          Hooks.HALVINGS[index] = Sampler.MOST_HALVINGS;
        }
      } else if (kind != Kind.SEMAPHORE) {
        totals.sampler.addSite(index, site.operation() == Operation.METHOD);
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
   * The current thread's stack, if there is time and room for it. A place has a small budget of its
   * own, so that a rare one is not starved by the others of its name.
   *
   * @param callersMatter whether the line to fix may be in a caller, although this is no wrapper
   */
  public static @Nullable CallStack stack(
      @Nullable Place place, LockStats stats, boolean callersMatter) {
    long now = Hooks.tick;
    boolean affordable =
        (place != null && place.ownStacks.take(now))
            || stats.affordsStack(callersMatter || place == null || place.wrapper, now);
    return affordable ? CallStack.toKeep(stats) : null;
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
