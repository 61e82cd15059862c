package dev.holdup.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of reentrant, read and write locks, and the whole path of a hot one.
 *
 * <p>A method that both locks and unlocks keeps the lock and a token in two locals. If the lock is
 * free and the call is not sampled, the token is the {@link Hooks#tick}, and nothing else is
 * written anywhere: so the cost is the same for any number of locks. The recorder hears of such a
 * hold only if it outlasts the tick or the method. A method that leaves the unlocking to another
 * puts the same stamp in the table of {@link Cells}.
 *
 * <p>Every other call is announced to the recorder, and recorded by the hooks inside the JDK's own
 * methods. Those look first at the lock's cell, which is all that an uncontended lock of the JDK's
 * own pays.
 */
public final class Locks {
  private Locks() {}

  /**
   * Before a call that may lock, in a method that unlocks too. Returns the token.
   *
   * @param held what this call locked the last time that it ran, unless that has been unlocked
   */
  @ForceInline
  public static long locking(@Nullable Object target, @Nullable Object held, int site, long token) {
    leaving(held, site, token);
    Object sync = Syncs.ofLock(target);
    if (sync == null) {
      return 0;
    }
    int mode = Syncs.mode(target);
    long drawn = Hooks.nextDraw(halvings(mode, site));
    if ((Cells.marks(Syncs.hashBits(sync)) | inTheWay(sync, mode) | drawn) != 0) {
      return lockingSlowly(sync, mode, site);
    }
    Hooks.advance();
    return Hooks.tick;
  }

  @DontInline
  private static long lockingSlowly(Object sync, int mode, int site) {
    Hooks.seedIfVirtual();
    boolean eligible = Cells.isBlank(Syncs.hashBits(sync));
    return goesUnrecorded(sync, mode, site, eligible) ? Hooks.tick : Hooks.announcedToken;
  }

  /**
   * Before a call that may lock, in a method that leaves the unlocking to another. Such a method is
   * mostly a small wrapper, which the JIT copies into many callers, and this has several branches.
   */
  @DontInline
  public static void locking(@Nullable Object target, int site) {
    Object sync = Syncs.ofLock(target);
    if (sync != null) {
      int mode = Syncs.mode(target);
      int hash = Syncs.hashBits(sync);
      // A read lock may be held already, and locks that have no hash yet cannot be told apart.
      boolean eligible =
          mode != Hooks.READ && Cells.ofHash(hash) != Cells.UNMET && Cells.mayOpen(hash);
      if (goesUnrecorded(sync, mode, site, eligible)) {
        Cells.open(hash, site);
      }
    }
  }

  /** Returns true if the call can go unrecorded, and otherwise announces it to the recorder. */
  @ForceInline
  private static boolean goesUnrecorded(Object sync, int mode, int site, boolean eligible) {
    int halvings = Hooks.UNDRAWN;
    if (eligible && inTheWay(sync, mode) == 0) {
      halvings = halvings(mode, site);
      if (!Hooks.draw(halvings)) {
        return true;
      }
    }
    announce(sync, mode, site, halvings);
    return false;
  }

  @ForceInline
  private static int halvings(int mode, int site) {
    return Hooks.HALVINGS[Hooks.index(site, mode == Hooks.READ)];
  }

  /** Zero if the lock can be taken in this mode at once. */
  @ForceInline
  private static int inTheWay(Object sync, int mode) {
    return mode == Hooks.WRITE
        ? Syncs.count(sync, Hooks.WRITE) | Syncs.count(sync, Hooks.READ)
        : Syncs.count(sync, mode == Hooks.READ ? Hooks.WRITE : mode);
  }

  /**
   * Tells the recorder of a call. A re-entry is no acquisition, so only an audit is told of one.
   */
  @DontInline
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  private static void announce(Object sync, int mode, int site, int halvings) {
    Recorder to = Hooks.recorder;
    try {
      if (to != null
          && (mode == Hooks.READ
              || Syncs.owner(sync) != Thread.currentThread()
              || Hooks.announcedToken != 0)) {
        to.locking(sync, site, halvings == Hooks.UNDRAWN ? halvings : Hooks.weight(halvings));
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** Before a call that may unlock what that site locked. Returns what the site holds after it. */
  @ForceInline
  public static @Nullable Object unlocking(
      @Nullable Object target, @Nullable Object held, int site, long token) {
    if (target != held) {
      return held;
    }
    if (token != Hooks.tick) {
      reportLongHold(held, site, token, true);
    }
    return null;
  }

  /** On every way out of a method that has a token. */
  @ForceInline
  public static void leaving(@Nullable Object held, int site, long token) {
    if (held != null) {
      reportLongHold(held, site, token, false);
    }
  }

  @DontInline
  private static void reportLongHold(
      @Nullable Object lock, int site, long token, boolean unlocking) {
    Recorder to = Hooks.recorder;
    try {
      Object sync = token == 0 ? null : Syncs.ofLock(lock);
      if (to != null && sync != null && unlocking) {
        to.unlockingLate(sync, Syncs.mode(lock), site, token);
      } else if (to != null && sync != null) {
        to.keptLocked(sync, Syncs.mode(lock), site, token);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** Before a method reference such as {@code lock::lock} captures its receiver. */
  public static void introduce(@Nullable Object target, int site) {
    Recorder to = Hooks.recorder;
    try {
      Object sync = Syncs.ofLock(target);
      if (to != null && sync != null) {
        to.introduce(sync, site);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** Inside the JDK: see {@link Recorder#locked}. */
  @ForceInline
  static void locked(Object sync, int mode, boolean bounded) {
    if (Cells.isWatched(Cells.of(sync))) {
      lockedSlowly(sync, mode, bounded);
    }
  }

  @DontInline
  private static void lockedSlowly(Object sync, int mode, boolean bounded) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.locked(sync, mode, bounded);
    }
  }

  /** Inside the JDK: see {@link Recorder#unlocking}. */
  @ForceInline
  public static void unlocking(@Nullable Object sync, int mode) {
    if (sync != null && Cells.marks(Syncs.hashBits(sync)) != 0) {
      unlockingSlowly(sync, mode);
    }
  }

  @DontInline
  private static void unlockingSlowly(Object sync, int mode) {
    int hash = Syncs.hashBits(sync);
    if (!Cells.isBlank(hash)
        && !(mode != Hooks.READ && Syncs.count(sync, mode) == 1 && Cells.closeBrief(hash))) {
      unlockingMarked(sync, mode);
    }
  }

  @DontInline
  private static void unlockingMarked(Object sync, int mode) {
    Recorder to = Hooks.recorder;
    int cell = Cells.of(sync);
    long stamp = mode == Hooks.READ ? 0 : Cells.stamp(sync, Thread.currentThread());
    if (stamp != 0 && Syncs.count(sync, mode) <= 1) {
      int site = Cells.site(sync, Thread.currentThread());
      Cells.close(sync);
      if (stamp != Hooks.tick && to != null) {
        to.unlockingLate(sync, mode, site, stamp);
      }
    }
    if (to != null && Cells.isWatched(cell)) {
      to.unlocking(sync, mode);
    }
  }
}
