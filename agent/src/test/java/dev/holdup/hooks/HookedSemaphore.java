package dev.holdup.hooks;

import java.util.concurrent.Semaphore;

/** A real semaphore that calls the hooks as rewritten code does. It must never run out. */
public final class HookedSemaphore {
  private final Semaphore semaphore;
  private final Object sync;

  public HookedSemaphore(int site, int permits) {
    Hooks.creating(site, null);
    semaphore = new Semaphore(permits);
    sync = Syncs.ofSemaphore(semaphore);
    Hooks.recorder.created(semaphore, sync, permits);
  }

  /** A method that acquires and then releases. */
  public void use(int acquireSite, int releaseSite, int permits) {
    Object token = Permits.acquiring(semaphore, null, acquireSite);
    acquire(permits);
    Permits.releasing(semaphore, token, releaseSite);
    release(permits);
    Permits.leaving(token, false);
  }

  /** A method that only acquires. */
  public void take(int site) {
    Permits.calling(semaphore, site, null, null);
    acquire(1);
  }

  /** A method that only releases. */
  public void give(int site) {
    Permits.calling(semaphore, site, null, null);
    release(1);
  }

  /** Whether the current thread has a slot. */
  public boolean hasSlot() {
    return Slot.of(sync) != null;
  }

  private void acquire(int permits) {
    if (!semaphore.tryAcquire(permits)) {
      throw new IllegalStateException("no permit is left");
    }
    Permits.acquired(sync, permits);
  }

  private void release(int permits) {
    Permits.releasing(sync, permits);
    semaphore.release(permits);
  }
}
