package dev.holdup.hooks;

import jdk.internal.vm.annotation.ForceInline;

/**
 * The fast path for semaphores past the agent's bound, which are only counted.
 *
 * <p>Every tracked semaphore has an identity hash. So one that has none, at a site whose name has
 * no room for more, needs no look-up, and is not given a hash by one either. The site then leaves
 * its id here for the hook inside the JDK's method.
 */
public final class Untracked {
  private static final int THREADS = 256;

  /** Gives each thread a cache line. */
  private static final int STRIDE = 8;

  /**
   * A thread's id and its site. A thread that overwrites another's sends that thread to the slow
   * path.
   */
  private static final long[] CALLS = new long[THREADS * STRIDE];

  private Untracked() {}

  /**
   * Sets whether the site's name has no room for more semaphores. The flag is kept in the site's
   * read-lock entry of {@link Hooks#HALVINGS}, which a semaphore does not use.
   */
  public static void mark(int site, boolean full) {
    Hooks.HALVINGS[Hooks.index(site, true)] = (byte) (full ? 1 : 0);
  }

  /** Whether the call that this site is about to make takes the fast path. */
  @ForceInline
  static boolean passes(Object sync, int site) {
    if (Syncs.hashBits(sync) != 0 || Hooks.HALVINGS[Hooks.index(site, true)] == 0) {
      return false;
    }
    int thread = (int) Hooks.id(Thread.currentThread());
    CALLS[(thread & (THREADS - 1)) * STRIDE] = (long) thread << 32 | site;
    return true;
  }

  /**
   * Returns and clears the site of the current thread's call, or zero if it is on the slow path.
   */
  @ForceInline
  public static int takeSite(Object sync) {
    int thread = (int) Hooks.id(Thread.currentThread());
    int cell = (thread & (THREADS - 1)) * STRIDE;
    long call = CALLS[cell];
    if (call == 0 || (int) (call >>> 32) != thread) {
      return 0;
    }
    CALLS[cell] = 0;
    return Syncs.hashBits(sync) == 0 ? (int) call : 0;
  }
}
