package dev.holdup.record.permits;

import dev.holdup.hooks.CallToken;
import dev.holdup.record.limit.ReturnPattern;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Site;
import dev.holdup.state.threads.LastPermitCall;
import dev.holdup.state.threads.ThreadState;
import org.jspecify.annotations.Nullable;

/**
 * A release that the current thread is about to make, and the rule for which holds it ends.
 *
 * <ol>
 *   <li>Those of its own running call, oldest first. That is a fact.
 *   <li>The last that its thread has handed on, while the name's permits have only ever come back
 *       under the method that asked for them. That is a guess.
 *   <li>The oldest that anybody has handed on, which is what holds under every pairing.
 * </ol>
 *
 * @param token of the call that makes it, if that call acquires too
 * @param call its stack and span; null if {@link #isAllOwn} said that they are not needed
 * @param queuedAtAttach whether the thread took its permits unseen, because it was waiting then
 */
public record Release(
    ThreadState thread,
    @Nullable CallToken token,
    @Nullable Place place,
    long permits,
    @Nullable Call call,
    boolean queuedAtAttach,
    long now) {

  /** Whether the running call itself holds this many of the semaphore's permits. */
  public static boolean isAllOwn(
      ThreadState thread, @Nullable CallToken token, SemaphoreLimit semaphore, long permits) {
    long own = 0;
    for (int i = 0; token != null && i < thread.holds.size(); i++) {
      PermitHold hold = RunningCall.at(thread, i, token);
      own += hold != null && hold.lock() == semaphore ? hold.left : 0;
    }
    return own >= permits;
  }

  /** The thread's newest hold that is handed on, which this release may end. */
  private @Nullable PermitHold newestHandedOn(SemaphoreLimit semaphore) {
    for (int i = thread.holds.size() - 1; i >= 0; i--) {
      PermitHold hold = RunningCall.at(thread, i, null);
      if (hold != null && hold.lock() == semaphore) {
        return hold;
      }
    }
    return null;
  }

  /** Returns whether it is from a stack that returns other threads' permits all the time. */
  boolean apply(SemaphoreLimit semaphore, SemaphoreAccount accounting) {
    LastPermitCall last = thread.lastPermitCall();
    Place otherRelease = last.returnedTo(semaphore);
    boolean odd = last.wasRefusedBy(semaphore) || otherRelease != null;
    long left = permits - endOwn(semaphore, accounting);
    if (left > 0 && place != null && place.site.resize() == Site.Resize.UNLESS_RETURNING) {
      if (!accounting.account.hasHoldOf(left)) {
        accounting.capacity.resize(left);
        return false;
      }
      accounting.capacity.mayHaveGrown(left);
    }
    left -= left > 0 ? endHandedOnByThread(semaphore, accounting, left) : 0;
    thread.holds.prune();
    if (left == 0) {
      last.returned(semaphore, place);
      return false;
    }
    last.forget();
    boolean preAttach = queuedAtAttach || accounting.capacity.expectsOlderPermits(now);
    UnownedRelease unowned = new UnownedRelease(now, thread.id(), call, left, preAttach);
    unowned.otherRelease = otherRelease;
    unowned.lineKnown = token == null || !semaphore.name.pattern.callsOverlap();
    return accounting.takeBackUnowned(unowned, odd);
  }

  @SuppressWarnings("ReferenceEquality") // Places are identities.
  private long endOwn(SemaphoreLimit semaphore, SemaphoreAccount accounting) {
    long left = permits;
    PermitHold ended = null;
    boolean overlaps = false;
    for (int i = 0; token != null && i < thread.holds.size(); i++) {
      PermitHold hold = RunningCall.at(thread, i, token);
      if (hold != null && hold.lock() == semaphore && left > 0) {
        left -= accounting.takeBack(hold, left, place, now);
        token.held -= hold.isOver() ? 1 : 0;
        semaphore.name.pattern.returnedInCall();
        ended = hold;
      } else if (hold != null && hold.lock() == semaphore && ended != null) {
        hold.otherAcquire = hold.place != ended.place ? ended.acquire() : ended.otherAcquire;
        overlaps = true;
      }
    }
    if (overlaps) {
      // If this call later releases once too often, that may have been here.
      semaphore.name.pattern.callOverlapped();
      Call own = new Call(thread.name(), place, null, null);
      semaphore.name.releasers.add(own, permits - left, false, now);
    }
    return permits - left;
  }

  /** Had it been the same call, the token would have said so. */
  private boolean isLaterCallOfItsMethod(PermitHold hold) {
    return token != null && place != null && hold.place != null && place.isIn(hold.place.frame());
  }

  private long endHandedOnByThread(
      SemaphoreLimit semaphore, SemaphoreAccount accounting, long wanted) {
    ReturnPattern pattern = semaphore.name.pattern;
    if (call == null || pattern.reach() == Reach.ANYWHERE) {
      return 0;
    }
    PermitHold hold = newestHandedOn(semaphore);
    hold = hold == null ? accounting.account.handedOnBy(thread, false) : hold;
    // A lease comes back whole or in parts, but not along with a part of another.
    if (hold == null
        || hold.left < wanted
        || isLaterCallOfItsMethod(hold)
        || !pattern.returnedOnItsThread(hold.stack(), call.stack(), now)) {
      return 0;
    }
    semaphore.name.releasers.add(call, wanted, false, now);
    return accounting.takeBack(hold, wanted, place, now);
  }
}
