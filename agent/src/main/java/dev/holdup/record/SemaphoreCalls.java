package dev.holdup.record;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Slot;
import dev.holdup.hooks.Syncs;
import dev.holdup.hooks.Untracked;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.state.names.Caller;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Announcement;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out which semaphore a call is about and where it comes from, and meets new semaphores. */
final class SemaphoreCalls {
  private final Places places;
  private final Names names;
  private final SemaphoreTable semaphores;
  private final Adapters adapters;
  private final Clock clock;
  private final RateLimit walks = Rate.WALKS_FOR_SEMAPHORES.limit();

  SemaphoreCalls(
      Places places, Names names, SemaphoreTable semaphores, Adapters adapters, Clock clock) {
    this.places = places;
    this.names = names;
    this.semaphores = semaphores;
    this.adapters = adapters;
    this.clock = clock;
  }

  void created(ThreadState thread, Object semaphore, Object sync, int permits) {
    Place place = places.get(thread.announcement.siteFor(null));
    String label = place == null ? null : thread.announcement.label();
    thread.announcement.clear();
    if (place == null) {
      Caller caller = places.areComplete() ? names.caller(thread) : null;
      if (caller != null && caller.whose() != Caller.Whose.WATCHED) {
        Role role = caller.whose() == Caller.Whose.JDK ? Role.JDK : Role.IGNORED;
        semaphores.foreign(sync, role);
      } else if (caller != null) {
        place = names.placeOfCreation(thread, caller, semaphore.getClass());
      }
    }
    if (place != null) {
      semaphores.created(sync, permits, place, label);
    }
  }

  /**
   * Takes up what the call site announced, and empties the thread's slot into the account. Null for
   * a semaphore that has no name yet.
   *
   * @param took whether the call has just taken permits
   */
  @Nullable SemaphoreCall begin(
      ThreadState thread, Object sync, Operation operation, boolean took) {
    int passed = Untracked.takeSite(sync);
    Announcement announcement = thread.announcement;
    int site = announcement.siteFor(sync);
    CallToken token = site == 0 ? null : announcement.token();
    String label = site == 0 ? null : announcement.label();
    Object owner = site == 0 ? null : announcement.owner();
    announcement.clear();
    site = site == 0 ? passed : site;
    SemaphoreLimit semaphore = semaphores.find(sync);
    Slot slot = Slot.of(sync);
    if (slot != null && semaphore != null) {
      if (slot.site != Slot.ANNOUNCED) {
        site = Math.abs(slot.site);
        token = slot.site < 0 ? slot : null;
      }
      slot.site = 0;
      if (slot.callReleaseSite != 0 && operation == Operation.RELEASE && slot.callStamp == 0) {
        thread.lastPermitCall().returned(semaphore, places.get(slot.callReleaseSite));
      }
      slot.callReleaseSite = 0;
      semaphore.spill(slot, clock.now());
    }
    Place place = places.get(site);
    if (place == null) {
      site = 0;
      token = null;
      label = null;
      place = fromStack(thread, semaphore, operation);
    }
    boolean renamed =
        semaphore != null
            && place != null
            && semaphore.hasStopgapName(Hooks.tick)
            && SemaphoreTable.namesWell(place, label);
    if ((semaphore == null || renamed) && place != null && places.areComplete()) {
      if (semaphore != null) {
        semaphore.forget(clock.now());
      }
      boolean hadSpare = took && Syncs.count(sync, Hooks.PERMITS) > 0;
      semaphore = semaphores.found(sync, place, label, hadSpare, configuredLimit(thread, owner));
    }
    return semaphore == null ? null : new SemaphoreCall(thread, semaphore, place, token, site);
  }

  private static int configuredLimit(ThreadState thread, @Nullable Object owner) {
    thread.inAgent(true);
    try {
      return owner == null ? 0 : KnownLibraries.configuredLimit(owner);
    } finally {
      thread.inAgent(false);
    }
  }

  private @Nullable Place fromStack(
      ThreadState thread, @Nullable SemaphoreLimit semaphore, Operation operation) {
    long now = Hooks.tick;
    boolean wanted =
        semaphore == null
            || (semaphore.isLimit()
                && (!semaphore.stats().isBusy() || semaphore.stats().affordsStack(true, now)));
    return wanted && places.areComplete() && walks.take(now)
        ? names.placeOfCaller(thread, operation)
        : null;
  }

  /** Whether the constructor that created the semaphore empty is making this release. */
  static boolean isFilling(SemaphoreLimit semaphore) {
    Place creator = semaphore.filler();
    if (creator == null) {
      return false;
    }
    boolean constructing = creator.site.methodName().startsWith("<");
    for (StackTraceElement frame : CallStack.here().frames()) {
      if (creator.isIn(frame) && constructing) {
        return true;
      }
      // A subclass's own constructor, called by any method.
      constructing |= frame.getMethodName().equals("<init>");
    }
    semaphore.filler(null);
    return false;
  }

  /** Whether the call changes the limit, as the table of libraries or an option says. */
  boolean resizes(SemaphoreCall call) {
    List<String> resizers = call.semaphore().options.resize();
    Place place = call.place();
    // A constructor, an anonymous class or a frame from before an attach has only its sites to
    // show.
    return adapters.isResizing(resizers, true)
        || (place != null
            && (place.site.resize() == Site.Resize.ALWAYS
                || resizers.contains(place.site.function())));
  }

  /** Whether any thread is inside a method that an option names as resizing this semaphore. */
  boolean mayBeResizing(SemaphoreLimit semaphore) {
    return adapters.isResizing(semaphore.options.resize(), false);
  }
}
