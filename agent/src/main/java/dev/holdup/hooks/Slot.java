package dev.holdup.hooks;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * One thread's counters for one hot semaphore, where its unsampled calls leave their only trace.
 *
 * <p>The thread writes them without a lock. The counters only grow while it does, so the recorder
 * can read them from any thread and take the difference. A slot has room for one acquisition that
 * its own call will return, and is then that call's token.
 */
public final class Slot extends CallToken {
  // What the hooks may do with permits that outlive the call that took them.

  /** Leave them to the recorder. */
  public static final int OFF = 0;

  /** Keep one acquisition here, until this thread returns it. */
  public static final int PAIRED = 1;

  /** Count those taken and those returned, until the coarse clock moves. */
  public static final int COUNTED = 2;

  /** In place of a site: the call under way was announced to the recorder. */
  public static final int ANNOUNCED = Integer.MIN_VALUE;

  private static final int CELLS = 1 << 14;
  private static final @Nullable Slot[] TABLE = new Slot[CELLS];

  private final long thread;
  private final int cell;

  /** Null once the slot is withdrawn. */
  public @Nullable Object sync;

  /** The site of the call under way, negated if that call has this slot as its token; or zero. */
  public int site;

  /** As in {@link Hooks#HALVINGS}. Zero sends every acquisition to the recorder. */
  public int halvings;

  /** A release that would make more permits available than this goes to the recorder. */
  public long ceiling;

  // Acquisitions whose own call returns them. The stamp is zero unless one is open.
  public long calls;
  public long callStamp;
  public int callSite;
  public int callPermits;
  public int callReleaseSite;

  // All other acquisitions and releases.
  public int mode;
  public long stamp;
  public long takes;
  public long permitsTaken;
  public long permitsReturned;
  public int takeSite;

  /** A bit for each such site that the recorder has seen, by its id modulo 64. */
  public long knownSites;

  /** For the current thread. The synchronizer must have an identity hash. */
  public Slot(Object sync) {
    this.sync = sync;
    thread = Hooks.id(Thread.currentThread());
    cell = cell(sync, thread);
  }

  @ForceInline
  private static int cell(Object sync, long thread) {
    return (Syncs.hashBits(sync) + (int) thread) & (CELLS - 1);
  }

  /** The current thread's slot for this semaphore, if it has one. */
  @ForceInline
  public static @Nullable Slot of(Object sync) {
    long thread = Hooks.id(Thread.currentThread());
    Slot slot = TABLE[cell(sync, thread)];
    return slot != null && slot.sync == sync && slot.thread == thread ? slot : null;
  }

  /** Whether the current thread could publish a slot for this semaphore. */
  public static boolean hasRoom(Object sync) {
    return TABLE[cell(sync, Hooks.id(Thread.currentThread()))] == null;
  }

  /** Lets the hooks find this slot, unless another has its cell. */
  public boolean publish() {
    return swap(null, this);
  }

  public void withdraw() {
    swap(this, null);
    sync = null;
  }

  private boolean swap(@Nullable Slot expected, @Nullable Slot slot) {
    Unsafe unsafe = Unsafe.getUnsafe();
    long offset = Hooks.FIRST_REFERENCE + (long) unsafe.arrayIndexScale(Slot[].class) * cell;
    return unsafe.compareAndSetReference(TABLE, offset, expected, slot);
  }

  public static void withdrawAll() {
    for (Slot slot : TABLE) {
      if (slot != null) {
        slot.withdraw();
      }
    }
  }
}
