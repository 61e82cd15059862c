package dev.holdup.record.limit;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.state.site.CallStack;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one name's permits have come back so far. It only ever moves down the list of {@link
 * Reach}.
 */
public final class ReturnPattern {
  /** How far from its acquire a permit has come back. */
  public enum Reach {
    /** Never outside the call that took it. A permit that outlives its call is then a known one. */
    IN_CALL,
    /**
     * Behind a wrapper or a lease: on the thread that took it, further down a method that called
     * both. That thread's newest hold is then the likeliest to be the one returned.
     */
    IN_CALLER,
    ANYWHERE
  }

  /**
   * The pattern at one moment.
   *
   * @param returnedInCall whether any permit has come back in the call that took it
   * @param callers the methods that have been seen to call both an acquire and its release
   */
  public record Reading(Reach reach, boolean returnedInCall, List<StackTraceElement> callers) {
    /** For a limit whose returns are not followed. */
    public static final Reading UNKNOWN = new Reading(Reach.ANYWHERE, false, List.of());
  }

  private static final int MOST_CALLERS = 64;
  private static final int KNOWN_PAIRS = 256;

  private final RateLimit comparisons = Rate.COMPARISONS_OF_A_NAME.limit();

  /** The pairs of stacks that have been compared. A newer one may replace another. */
  private long @Nullable [] knownPairs;

  private volatile Reading reading = new Reading(Reach.IN_CALL, false, List.of());
  private volatile boolean handedOn;
  private volatile boolean overlap;

  public Reading read() {
    return reading;
  }

  public Reach reach() {
    return reading.reach;
  }

  /** Whether any permit has ever outlived the call that took it. */
  public boolean everHandedOn() {
    return handedOn;
  }

  public void handedOn() {
    if (!handedOn) {
      handedOn = true;
    }
  }

  /** Whether any call has returned one acquisition while it held another. */
  public boolean callsOverlap() {
    return overlap;
  }

  public void callOverlapped() {
    if (!overlap) {
      overlap = true;
    }
  }

  public void returnedInCall() {
    if (!reading.returnedInCall) {
      update(Reach.IN_CALL, true, null);
    }
  }

  public void returnedAnywhere() {
    if (reading.reach != Reach.ANYWHERE) {
      update(Reach.ANYWHERE, false, null);
    }
  }

  /**
   * A thread releases with a handed-on hold of its own. Says whether one caller made both calls.
   */
  public boolean returnedOnItsThread(
      @Nullable CallStack acquire, @Nullable CallStack release, long now) {
    if (acquire != null && release != null && isNews(acquire, release, now)) {
      StackTraceElement caller = acquire.sharedCaller(release);
      update(caller == null ? Reach.ANYWHERE : Reach.IN_CALLER, false, caller);
    } else if (reading.reach == Reach.IN_CALL) {
      returnedAnywhere();
    }
    return reading.reach == Reach.IN_CALLER;
  }

  private boolean isNews(CallStack acquire, CallStack release, long now) {
    long[] known = knownPairs;
    if (known == null) {
      known = new long[KNOWN_PAIRS];
      knownPairs = known;
    }
    long pair = (acquire.fingerprint() * 31 + release.fingerprint()) * 0x9E3779B97F4A7C15L | 1;
    int slot = (int) (pair >>> 40) & (KNOWN_PAIRS - 1);
    // Until the first verdict is in, every thread has to reach its own.
    if (reading.reach != Reach.IN_CALL && (known[slot] == pair || !comparisons.take(now))) {
      return false;
    }
    known[slot] = pair;
    return true;
  }

  private synchronized void update(Reach seen, boolean inCall, @Nullable StackTraceElement caller) {
    Reading was = reading;
    List<StackTraceElement> callers = new ArrayList<>(was.callers);
    if (caller != null && callers.size() < MOST_CALLERS && !callers.contains(caller)) {
      callers.add(caller);
    }
    Reach reach = seen.compareTo(was.reach) > 0 ? seen : was.reach;
    reading = new Reading(reach, was.returnedInCall || inCall, List.copyOf(callers));
  }
}
