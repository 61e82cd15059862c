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
 *
 * <p>Virtual threads are too many, and most too short-lived, to have one each. They share a few,
 * and a call borrows one from its acquire to the end of its method.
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

  /** The most shared slots for one semaphore. A thread's id picks the one that it may borrow. */
  private static final int MOST_SHARED = 64;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long BORROWER = UNSAFE.objectFieldOffset(Slot.class, "borrower");
  private static final int CELLS = 1 << 16;
  private static final @Nullable Slot[] TABLE = new Slot[CELLS];

  /** Its thread's id, or a negative number if it is shared. */
  private final long key;

  private final int cell;

  private volatile @Nullable Thread borrower;

  /** Null once the slot is withdrawn. */
  public @Nullable Object sync;

  /** The site of the call under way, negated if that call has this slot as its token; or zero. */
  public int site;

  /** As in {@link Hooks#HALVINGS}. Zero sends every acquisition to the recorder. */
  public int halvings;

  /** A release that would make more permits available than this goes to the recorder. */
  public long ceiling;

  /** So does one that finds fewer available than this, since it ends a new peak of demand. */
  public long floor = Long.MAX_VALUE;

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

  /** A bit for each site of those calls that the recorder has seen, by its id modulo 64. */
  public long knownSites;

  /** Creates a slot for the current thread. The synchronizer must have an identity hash. */
  public Slot(Object sync, boolean shared) {
    super(shared);
    this.sync = sync;
    key = key(shared);
    cell = cell(sync, key);
  }

  @ForceInline
  private static long key(boolean shared) {
    long thread = Hooks.id(Thread.currentThread());
    return shared ? ~(thread & (MOST_SHARED - 1)) : thread;
  }

  @ForceInline
  private static int cell(Object sync, long key) {
    return (Syncs.hashBits(sync) + (int) key) & (CELLS - 1);
  }

  /** The current thread's own slot for this semaphore, or the shared one that it may borrow. */
  @ForceInline
  public static @Nullable Slot find(Object sync, boolean shared) {
    long key = key(shared);
    Slot slot = TABLE[cell(sync, key)];
    return slot != null && slot.sync == sync && slot.key == key ? slot : null;
  }

  /** The slot that the current thread has for this semaphore, its own or a borrowed one. */
  @ForceInline
  public static @Nullable Slot of(Object sync) {
    Slot borrowed = Hooks.isVirtual(Thread.currentThread()) ? borrowed(sync) : null;
    return borrowed != null ? borrowed : find(sync, false);
  }

  @ForceInline
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  private static @Nullable Slot borrowed(Object sync) {
    Slot slot = find(sync, true);
    return slot != null && slot.borrower == Thread.currentThread() ? slot : null;
  }

  /** Borrows a shared slot. Null unless the thread is virtual, has no slot, and finds one free. */
  @ForceInline
  static @Nullable Slot borrow(Object sync) {
    Thread thread = Thread.currentThread();
    Slot slot = Hooks.isVirtual(thread) && find(sync, false) == null ? find(sync, true) : null;
    if (slot == null || slot.halvings == 0 || slot.borrower != null) {
      return null;
    }
    Hooks.seedIfVirtual();
    return UNSAFE.compareAndSetReference(slot, BORROWER, null, thread) ? slot : null;
  }

  /** Frees a borrowed slot. The recorder must already know of any permit that is still held. */
  void giveBack() {
    held = 0;
    site = 0;
    callStamp = 0;
    callReleaseSite = 0;
    UNSAFE.putReferenceRelease(this, BORROWER, null);
  }

  public @Nullable Thread borrower() {
    return borrower;
  }

  /**
   * Whether the current thread is virtual, and the slot that it would borrow is missing or
   * disabled.
   */
  public static boolean lacksOneToBorrow(Object sync) {
    if (!Hooks.isVirtual(Thread.currentThread())) {
      return false;
    }
    Slot slot = find(sync, true);
    return slot == null ? hasRoom(sync, true) : slot.halvings == 0;
  }

  /** Whether the current thread could publish an own or a shared slot for this semaphore. */
  public static boolean hasRoom(Object sync, boolean shared) {
    return TABLE[cell(sync, key(shared))] == null;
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
    long offset = Hooks.FIRST_REFERENCE + (long) UNSAFE.arrayIndexScale(Slot[].class) * cell;
    return UNSAFE.compareAndSetReference(TABLE, offset, expected, slot);
  }

  public static void withdrawAll() {
    for (Slot slot : TABLE) {
      if (slot != null) {
        slot.withdraw();
      }
    }
  }
}
