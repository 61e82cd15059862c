package dev.holdup.state.threads;

import dev.holdup.state.site.Place;
import org.jspecify.annotations.Nullable;

/** How a thread's last call of a semaphore ended, which says something about an extra release. */
public final class LastPermitCall {
  private @Nullable Object semaphore;
  private @Nullable Place released;
  private boolean refused;
  private int count;

  public void acquired() {
    forget();
    count = Math.max(count, count + 1);
  }

  public void forget() {
    semaphore = null;
  }

  public void refused(Object by) {
    semaphore = by;
    released = null;
    refused = true;
  }

  /** It returned permits that it had taken itself. */
  public void returned(Object to, @Nullable Place at) {
    semaphore = to;
    released = at;
    refused = false;
  }

  public boolean wasRefusedBy(Object asked) {
    return semaphore == asked && refused;
  }

  /** Where it returned its own permits to this semaphore, if that was its last call. */
  public @Nullable Place returnedTo(Object asked) {
    return semaphore == asked ? released : null;
  }

  /** How many acquisitions the thread has brought to the recorder. */
  public int acquisitions() {
    return count;
  }
}
