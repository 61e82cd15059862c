package dev.holdup.record.permits;

import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Site.Resize;
import dev.holdup.state.site.Sites;

/**
 * Tells a rate limiter from a limit. Both are created with permits, but a rate limiter's callers
 * never release: a timer refills it. One release by a caller settles that a name is a limit.
 *
 * <p>A timer may also return permits one by one, for jobs that it finds finished. So a release is a
 * refill only with two signs of one: it is made by a periodic task, it looks at the count first, it
 * keeps a steady beat, or it gives many permits at once. Topping up to a level counts as both.
 */
final class Refills {
  /** So many equal gaps between releases make a beat. */
  private static final int A_BEAT = 2;

  private static final long SHORTEST_GAP = Clock.MILLIS;

  /** Without a periodic task to show, releases that keep no beat for this long are callers'. */
  private static final int MOST_OFF_BEAT = 16;

  private final Sites sites;
  private final String name;
  private volatile boolean anyRelease;
  private volatile boolean ruledOut;
  private volatile boolean found;
  private long last;
  private long gap;
  private int beats;
  private int offBeat;

  Refills(Sites sites, String name) {
    this.sites = sites;
    this.name = name;
  }

  /** Whether the next release could still show what the name is. */
  boolean isOpen() {
    return !ruledOut && !found;
  }

  /** Whether the code has a refill, and nothing has been released yet. Its timer may be slow. */
  boolean isExpected() {
    return !anyRelease && sites.mayBeRefilled(name);
  }

  /** Whether the name's semaphores are rate limiters. */
  boolean isFound() {
    return found;
  }

  /**
   * Judges a release, before it is accounted for.
   *
   * @param byTaker whether its thread has taken a permit that is still out
   * @param overflows whether it makes more permits available than the limit
   */
  synchronized void see(Release release, boolean byTaker, boolean overflows) {
    anyRelease = true;
    Place place = release.place();
    Resize shape = place == null ? Resize.NEVER : place.site.resize();
    Call call = release.call();
    CallStack stack = call == null ? null : call.stack();
    if (shape == Resize.TOPS_UP) {
      found = true;
    } else if (call == null || byTaker) {
      ruledOut = true;
    } else if (stack != null) {
      boolean periodic = isPeriodic(stack);
      boolean looks = shape == Resize.UNLESS_FULL;
      boolean beat = keepsBeat(release.now());
      found = periodic ? looks || beat || overflows || release.permits() > 1 : looks && beat;
      ruledOut = !found && !periodic && (!looks || ++offBeat > MOST_OFF_BEAT);
    }
  }

  private boolean keepsBeat(long now) {
    long latest = now - last;
    beats = latest >= SHORTEST_GAP && Math.abs(latest - gap) <= gap / 8 ? beats + 1 : 0;
    gap = latest;
    last = now;
    return beats >= A_BEAT;
  }

  private static boolean isPeriodic(CallStack stack) {
    for (StackTraceElement frame : stack.frames()) {
      if (KnownLibraries.isTimer(frame)) {
        return true;
      }
    }
    return false;
  }
}
