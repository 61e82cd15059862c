package dev.holdup.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of semaphores, and the whole path of a hot one.
 *
 * <p>The hooks inside the JDK's methods do the counting, so that no call is missed. A rewritten
 * call site only tells them its site and its {@link CallToken} beforehand: through the thread's
 * {@link Slot} if the semaphore is hot, and through the recorder otherwise. Tokens are typed as
 * objects, so that verifying a rewritten method loads no class.
 *
 * <p>Which way a call takes through these hooks changes as slots come and go, so {@linkplain Hooks
 * one branch} will not do. A virtual thread therefore runs each of them out of line.
 */
public final class Permits {
  private Permits() {}

  /** Before a call that may acquire, in a method that releases too. Returns the call's token. */
  @ForceInline
  public static @Nullable Object acquiring(
      @Nullable Object target, @Nullable Object token, int site) {
    return isVirtual()
        ? beforeAcquireOutOfLine(target, token, site)
        : beforeAcquire(target, token, site);
  }

  @ForceInline
  private static boolean isVirtual() {
    return Hooks.isVirtual(Thread.currentThread());
  }

  @DontInline
  private static @Nullable Object beforeAcquireOutOfLine(
      @Nullable Object target, @Nullable Object token, int site) {
    Object sync = token == null ? Syncs.ofSemaphore(target) : null;
    Slot borrowed = sync == null ? null : Slot.borrow(sync);
    if (borrowed == null) {
      return beforeAcquire(target, token, site);
    }
    borrowed.site = -site;
    return borrowed;
  }

  @ForceInline
  private static @Nullable Object beforeAcquire(
      @Nullable Object target, @Nullable Object token, int site) {
    Object sync = Syncs.ofSemaphore(target);
    if (sync == null) {
      return token;
    }
    Slot slot = Slot.find(sync, false);
    if (slot != null && slot.halvings > 0 && slot.held == 0 && isSettled(token)) {
      slot.site = -site;
      return slot;
    }
    return acquiringSlowly(sync, (CallToken) token, site);
  }

  /** Whether the token can be dropped: it holds no permit, and is no borrowed slot. */
  @ForceInline
  private static boolean isSettled(@Nullable Object token) {
    return token == null || (((CallToken) token).held == 0 && !((CallToken) token).shared);
  }

  @DontInline
  private static @Nullable Object acquiringSlowly(
      Object sync, @Nullable CallToken token, int site) {
    CallToken call = token;
    try {
      if (Untracked.passes(sync, site)) {
        return call;
      }
      if (call == null || call.held == 0) {
        if (call != null && call.shared) {
          ((Slot) call).giveBack();
          call = null;
        }
        Slot borrowed = Slot.borrow(sync);
        if (borrowed != null) {
          borrowed.site = -site;
          return borrowed;
        }
        call = new CallToken();
        call.again = token != null;
      }
      announce(sync, site, call, null, null);
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
    return call;
  }

  /** Before a call that may release, in a method that acquires too. */
  @ForceInline
  public static void releasing(@Nullable Object target, @Nullable Object token, int site) {
    if (isVirtual()) {
      beforeReleaseOutOfLine(target, token, site);
    } else {
      beforeRelease(target, token, site);
    }
  }

  @DontInline
  private static void beforeReleaseOutOfLine(
      @Nullable Object target, @Nullable Object token, int site) {
    beforeRelease(target, token, site);
  }

  @ForceInline
  private static void beforeRelease(@Nullable Object target, @Nullable Object token, int site) {
    Object sync = Syncs.ofSemaphore(target);
    if (sync == null) {
      return;
    }
    if (token instanceof Slot slot && slot.sync == sync && slot.callStamp != 0) {
      slot.site = -site;
    } else {
      announce(sync, site, (CallToken) token, null, null);
    }
  }

  /** On every way out of a method that has a token. */
  @ForceInline
  public static void leaving(@Nullable Object token, boolean thrown) {
    if (isVirtual() || !isSettled(token)) {
      leavingSlowly((CallToken) token, thrown);
    }
  }

  @DontInline
  private static void leavingSlowly(@Nullable CallToken token, boolean thrown) {
    Recorder to = Hooks.recorder;
    try {
      if (to != null && token != null && token.held != 0) {
        to.keptPermits(token, thrown);
      }
      if (token != null && token.shared) {
        ((Slot) token).giveBack();
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /**
   * Before a call that may acquire or release, in a method that does not do both.
   *
   * @param label the name that a known library gives the instance
   * @param owner the object of that library's that has the semaphore
   */
  @DontInline // Wrappers are deep call chains, which the JIT stops inlining once they grow.
  public static void calling(
      @Nullable Object target, int site, @Nullable String label, @Nullable Object owner) {
    Object sync = Syncs.ofSemaphore(target);
    if (sync == null) {
      return;
    }
    Slot slot = Slot.of(sync);
    if (slot != null && slot.halvings > 0) {
      slot.site = site;
    } else {
      announce(sync, site, null, label, owner);
    }
  }

  /** Before a call that may change the limit, which the recorder must hear of. */
  public static void resizing(
      @Nullable Object target, int site, @Nullable String label, @Nullable Object owner) {
    Object sync = Syncs.ofSemaphore(target);
    if (sync != null) {
      announce(sync, site, null, label, owner);
    }
  }

  @DontInline
  private static void announce(
      Object sync,
      int site,
      @Nullable CallToken token,
      @Nullable String label,
      @Nullable Object owner) {
    Recorder to = Hooks.recorder;
    try {
      if (Untracked.passes(sync, site)) {
        return;
      }
      Slot slot = Slot.of(sync);
      if (slot != null) {
        slot.site = Slot.ANNOUNCED;
      }
      if (to != null) {
        to.calling(sync, site, token, label, owner);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /**
   * Inside the JDK: see {@link Recorder#acquired}. Only a permit that the acquiring method also
   * releases is handled inline. Other acquires are usually in wrappers, which would grow too big
   * for the JIT to inline.
   */
  @ForceInline
  static void acquired(Object sync, int permits) {
    if (isVirtual()) {
      takeOutOfLine(sync, permits);
    } else {
      take(sync, permits);
    }
  }

  @DontInline
  private static void takeOutOfLine(Object sync, int permits) {
    take(sync, permits);
  }

  @ForceInline
  private static void take(Object sync, int permits) {
    Slot slot = Slot.of(sync);
    if (slot == null || slot.site >= 0 || slot.site == Slot.ANNOUNCED || permits == 0) {
      acquiredToHandOn(sync, slot, permits);
    } else if (Hooks.draw(slot.halvings)) {
      acquiredSlowly(sync, permits, slot.halvings);
    } else {
      slot.held = 1;
      slot.calls++;
      slot.callSite = -slot.site;
      slot.callPermits = permits;
      slot.callStamp = Hooks.tick;
      slot.site = 0;
    }
  }

  @DontInline
  private static void acquiredToHandOn(Object sync, @Nullable Slot slot, int permits) {
    if (slot == null || permits == 0 || !knowsSite(slot) || !canTake(slot)) {
      acquiredSlowly(sync, permits, Hooks.UNDRAWN);
    } else if (Hooks.draw(slot.halvings)) {
      acquiredSlowly(sync, permits, slot.halvings);
    } else {
      slot.stamp = Hooks.tick;
      slot.takes++;
      slot.takeSite = slot.site;
      slot.permitsTaken += permits;
      slot.site = 0;
    }
  }

  @ForceInline
  private static boolean knowsSite(Slot slot) {
    return slot.site >= 0 && ((slot.knownSites >>> slot.site) & 1) != 0;
  }

  @ForceInline
  private static boolean canTake(Slot slot) {
    return slot.mode == Slot.PAIRED
        ? slot.permitsTaken == slot.permitsReturned
        : slot.mode == Slot.COUNTED && slot.stamp == Hooks.tick;
  }

  /**
   * Inside the JDK: see {@link Recorder#releasing}. Inlined only in part, like {@link #acquired}.
   */
  @ForceInline
  public static void releasing(@Nullable Object sync, int permits) {
    if (sync != null && isVirtual()) {
      giveOutOfLine(sync, permits);
    } else if (sync != null) {
      give(sync, permits);
    }
  }

  @DontInline
  private static void giveOutOfLine(Object sync, int permits) {
    give(sync, permits);
  }

  @ForceInline
  private static void give(Object sync, int permits) {
    Slot slot = Slot.of(sync);
    if (slot != null
        && slot.site < 0
        && slot.site != Slot.ANNOUNCED
        && slot.callStamp == Hooks.tick
        && slot.callPermits == permits
        && isRoutine(sync, slot, permits)) {
      slot.held--;
      slot.callStamp = 0;
      slot.callReleaseSite = -slot.site;
      slot.site = 0;
    } else {
      releasingHandedOn(sync, slot, permits);
    }
  }

  @DontInline
  private static void releasingHandedOn(Object sync, @Nullable Slot slot, int permits) {
    if (slot != null
        && knowsSite(slot)
        && slot.stamp == Hooks.tick
        && (slot.mode == Slot.PAIRED
            ? slot.permitsTaken - slot.permitsReturned == permits
            : slot.mode == Slot.COUNTED)
        && isRoutine(sync, slot, permits)) {
      slot.permitsReturned += permits;
      slot.site = 0;
    } else {
      releasingSlowly(sync, permits);
    }
  }

  /** Whether the release neither ends a new peak nor passes the limit. */
  @ForceInline
  private static boolean isRoutine(Object sync, Slot slot, int permits) {
    long available = Syncs.count(sync, Hooks.PERMITS);
    return available >= slot.floor && available + permits <= slot.ceiling;
  }

  @DontInline
  private static void acquiredSlowly(Object sync, int permits, int halvings) {
    Recorder to = Hooks.recorder;
    int untracked = Untracked.takeSite(sync);
    if (to != null && untracked != 0) {
      to.acquiredUntracked(untracked);
    } else if (to != null) {
      to.acquired(sync, permits, halvings == Hooks.UNDRAWN ? halvings : Hooks.weight(halvings));
    }
  }

  @DontInline
  private static void releasingSlowly(Object sync, int permits) {
    Recorder to = Hooks.recorder;
    if (Untracked.takeSite(sync) == 0 && to != null) {
      to.releasing(sync, permits);
    }
  }
}
