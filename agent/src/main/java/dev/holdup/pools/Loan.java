package dev.holdup.pools;

import dev.holdup.state.Hold;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * One recorded borrow, or one stamp. A borrow has a place only if it has no stack: the line at
 * which its thread last called something that may borrow.
 */
public final class Loan extends Hold {
  private volatile @Nullable WeakReference<Object> handle;

  public Loan(Hold.Start start) {
    super(start);
  }

  /** Takes the object without which the application cannot return what it has borrowed. */
  public void heldThrough(Object object) {
    handle = new WeakReference<>(object);
  }

  /** The application has got at the object itself, so losing its handle proves nothing. */
  public void unwrapped() {
    handle = null;
  }

  boolean isLost() {
    WeakReference<Object> known = handle;
    return known != null && known.refersTo(null);
  }
}
