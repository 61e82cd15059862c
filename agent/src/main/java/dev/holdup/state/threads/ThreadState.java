package dev.holdup.state.threads;

import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.UserText;
import dev.holdup.hooks.Hooks;
import org.jspecify.annotations.Nullable;

/**
 * What one thread holds and waits for. It is found by the thread's id and not in a thread-local,
 * which would tie the agent's class loader to the thread and hide the state from the watchdog.
 */
public final class ThreadState extends WeakTable.Entry<Thread, ThreadState> {
  private static final Hold[] NO_HOLDS = {};

  public final HoldList holds = new HoldList();
  public final Announcement announcement = new Announcement();

  // Written by the thread itself.
  private volatile @Nullable Wait waiting;
  private @Nullable Wait interrupted;
  private volatile @Nullable Wait borrowing;
  private int borrowSite;
  private long lastBorrowStack;
  private volatile boolean idle;
  private boolean inAgent;
  private @Nullable RecentWaits recentWaits;
  private @Nullable LastPermitCall lastPermitCall;

  // Written by the agent's threads, and taken up by the thread's hooks.
  private volatile @Nullable PolledWait polled;
  private volatile Hold[] found = NO_HOLDS;
  private volatile @Nullable BlockingHold blocking;
  private volatile int queuedAtAttach;

  private String name;

  public ThreadState(Thread thread) {
    super(thread, Hooks.id(thread));
    name = givenName(thread);
    inAgent = ThreadTable.isExempt(thread);
  }

  public long id() {
    return key();
  }

  /** The thread's name now, or the last one seen. */
  public String name() {
    Thread thread = get();
    if (thread != null) {
      name = givenName(thread);
    }
    return shown(name, id());
  }

  public static String nameOf(Thread thread) {
    return shown(givenName(thread), Hooks.id(thread));
  }

  private static String shown(String name, long id) {
    return name.isEmpty() ? "virtual-" + id : name;
  }

  private static String givenName(Thread thread) {
    String name = thread.getName();
    // A thread that attaches from native code runs its own constructor, before it has a name.
    return name == null ? "" : UserText.cut(name);
  }

  public boolean hasEnded() {
    Thread thread = get();
    return thread == null || !thread.isAlive();
  }

  /** Whether what the thread locks just now is the agent's doing, and so goes unrecorded. */
  public boolean isInAgent() {
    return inAgent;
  }

  public void inAgent(boolean inside) {
    inAgent = inside;
  }

  /** Whether the thread is in {@code Object.wait} or {@code Condition.await}. */
  public boolean isIdle() {
    return idle;
  }

  public void idle(boolean waits) {
    idle = waits;
  }

  /** The wait that a hook has begun. */
  public @Nullable Wait waiting() {
    return waiting;
  }

  public void beginWait(Wait wait) {
    // On its way to park, a thread may load a class, and so run other agents' code, which locks.
    Wait outer = waiting;
    interrupted = outer != null && outer.request.kind() != Kind.MONITOR ? outer : null;
    waiting = wait;
  }

  /** Ends and returns the wait for this lock, if that is the thread's wait. */
  public @Nullable Wait endWait(Object lock) {
    Wait wait = waiting;
    if (wait == null || wait.request.lock() != lock) {
      return null;
    }
    wait.end();
    waiting = interrupted;
    interrupted = null;
    return wait;
  }

  /** Its innermost attempt on a pool. A wait for one of the pool's own locks may come on top. */
  public @Nullable Wait borrowing() {
    return borrowing;
  }

  public void borrowing(@Nullable Wait attempt) {
    borrowing = attempt;
  }

  /** This site of the application's is about to call something that may borrow from a pool. */
  public void borrowSite(int site) {
    borrowSite = site;
  }

  /** That site, the first time that this is asked; and else zero. */
  public int takeBorrowSite() {
    int site = borrowSite;
    borrowSite = 0;
    return site;
  }

  /** The coarse clock when a borrow of this thread last asked for a stack for the thread's sake. */
  public long lastBorrowStack() {
    return lastBorrowStack;
  }

  public void lastBorrowStack(long stamp) {
    lastBorrowStack = stamp;
  }

  /** The wait that a poll has found the thread in. */
  public @Nullable PolledWait polled() {
    return polled;
  }

  public void polled(@Nullable PolledWait wait) {
    polled = wait;
  }

  /** Holds of locks that no hook recorded, and that the watchdog found in somebody's way. */
  public Hold[] found() {
    return found;
  }

  public void found(Hold... all) {
    found = all;
  }

  /** An unrecorded hold of a monitor that is in somebody's way, or the last hold that was. */
  public @Nullable BlockingHold blocking() {
    return blocking;
  }

  public void blocking(BlockingHold hold) {
    blocking = hold;
  }

  public RecentWaits recentWaits() {
    RecentWaits known = recentWaits;
    if (known == null) {
      known = new RecentWaits();
      recentWaits = known;
    }
    return known;
  }

  public LastPermitCall lastPermitCall() {
    LastPermitCall known = lastPermitCall;
    if (known == null) {
      known = new LastPermitCall();
      lastPermitCall = known;
    }
    return known;
  }

  /** The thread was queued for this semaphore at an attach, and so will take its permits unseen. */
  public void queuedAtAttach(Object sync) {
    queuedAtAttach = System.identityHashCode(sync);
  }

  /** Whether it was, the first time that this is asked. */
  public boolean takeQueuedAtAttach(Object sync) {
    boolean queued = queuedAtAttach != 0 && queuedAtAttach == System.identityHashCode(sync);
    if (queued) {
      queuedAtAttach = 0;
    }
    return queued;
  }

  /** For a thread that has ended. A leaked permit keeps its state, which then needs only a name. */
  public void close() {
    announcement.clear();
    holds.clear();
    waiting = null;
    interrupted = null;
    borrowing = null;
    polled = null;
    found = NO_HOLDS;
    blocking = null;
    recentWaits = null;
    lastPermitCall = null;
  }
}
