package dev.holdup.state.threads;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.Blame;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait. The thread begins and ends it, and the watchdog adds what it sees meanwhile.
 */
public class Wait {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long OVER = UNSAFE.objectFieldOffset(Wait.class, "over");
  private static final long BLAMED = UNSAFE.objectFieldOffset(Wait.class, "blamedUntil");
  private static final long PROFILED = UNSAFE.objectFieldOffset(Wait.class, "profiledUntil");
  private static final long FIRST_LOOK = 5 * Clock.MILLIS;

  /**
   * What the thread asks for.
   *
   * @param lock the monitor or synchronizer; null for a monitor that only the JVM knows
   * @param permits one for a lock
   */
  public record Request(@Nullable Object lock, Kind kind, long permits, boolean timed) {}

  public final Request request;
  public final long since;

  @SuppressWarnings("UnusedVariable") // Written through its offset.
  private volatile int over;

  private long blamedUntil;
  private long profiledUntil;
  private @Nullable LockStats stats;
  private @Nullable Place place;
  private boolean reentering;

  /** What the recorder must remember until the wait ends. */
  private @Nullable Object attempt;

  /** Who held the lock as the wait began, as far as the waiter could tell. */
  private @Nullable ThreadState firstHolder;

  private @Nullable Hold firstHold;

  // Written by the watchdog.
  private @Nullable CallStack stack;
  private Blame.Share @Nullable [] shares;
  private @Nullable BlockingHold behind;
  private @Nullable List<List<String>> holderPaths;
  private long nextLook;

  public Wait(Request request, long now) {
    this.request = request;
    since = now;
    blamedUntil = now;
    profiledUntil = now;
    nextLook = now + FIRST_LOOK;
  }

  /** Ends the wait. Returns true to one caller only, should two threads both try. */
  public final boolean end() {
    return UNSAFE.getAndSetInt(this, OVER, 1) == 0;
  }

  public final boolean isOver() {
    return over != 0;
  }

  public final Wait name(@Nullable LockStats named, @Nullable Place at) {
    place = at;
    stats = named;
    return this;
  }

  /** Null for a wait that has no name yet. */
  public final @Nullable LockStats stats() {
    return stats;
  }

  public final @Nullable Place place() {
    return place;
  }

  /** Whether the thread only takes its lock back after {@code wait} or {@code await}. */
  public final boolean isReentering() {
    return reentering;
  }

  public final void reentering(boolean afterWaiting) {
    reentering = afterWaiting;
  }

  public final @Nullable Object attempt() {
    return attempt;
  }

  public final void attempt(Object details) {
    attempt = details;
  }

  public final void firstBehind(@Nullable ThreadState holder, @Nullable Hold hold) {
    firstHolder = holder;
    firstHold = hold;
  }

  public final @Nullable ThreadState firstHolder() {
    return firstHolder;
  }

  public final @Nullable Hold firstHold() {
    return firstHold;
  }

  /** The function to blame for that hold, or null if it is unknown or only a wrapper's. */
  public final @Nullable String firstFunction() {
    Place taken = firstHold == null ? null : firstHold.place;
    return taken == null || taken.wrapper ? null : taken.site.function();
  }

  /** The waiter's stack, if one was taken. */
  public final @Nullable CallStack stack() {
    return CallStack.ifKept(stack);
  }

  public final void stack(@Nullable CallStack taken) {
    stack = taken;
  }

  /** Who was in the way at the watchdog's last look. */
  public final Blame.Share @Nullable [] shares() {
    return shares;
  }

  public final void shares(Blame.Share[] current) {
    shares = current;
  }

  /** The hold that took up most of the wait, if the watchdog saw one. */
  public final @Nullable BlockingHold behind() {
    return behind;
  }

  public final void behind(BlockingHold hold) {
    behind = hold;
  }

  public final boolean isDueForALook(long now) {
    return nextLook <= now;
  }

  public final void lookAgainAt(long time) {
    nextLook = time;
  }

  /** The call paths of those who were in the way at the watchdog's last look. */
  public final @Nullable List<List<String>> holderPaths() {
    return holderPaths;
  }

  public final void holderPaths(List<List<String>> current) {
    holderPaths = current;
  }

  public final long profiledUntil() {
    return profiledUntil;
  }

  /** Returns the waiting time that the profile does not have yet, and marks it as given. */
  public final long takeUnprofiled(long now) {
    return take(PROFILED, profiledUntil, now);
  }

  /** Returns the waiting time that no holder has been blamed for yet, and marks it as charged. */
  public final long takeUnblamed(long now) {
    return take(BLAMED, blamedUntil, now);
  }

  private long take(long offset, long until, long now) {
    return until < now && UNSAFE.compareAndSetLong(this, offset, until, now) ? now - until : 0;
  }
}
