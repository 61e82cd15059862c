package dev.holdup.record.pools;

import dev.holdup.libraries.Peer;
import dev.holdup.state.threads.Hold;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A loan to a reactive pipeline, which no thread's stack says anything of. */
public final class PipelineLoan extends Hold {
  /** Null if the call that borrowed is not known. */
  public final @Nullable Origin origin;

  private final WeakReference<Object> item;

  public PipelineLoan(Start start, @Nullable Origin origin, Object item) {
    super(start);
    this.origin = origin;
    this.item = new WeakReference<>(item);
  }

  /** Whose answer is awaited on the connection, if its fields show that. */
  public @Nullable Peer awaits() {
    Object lent = item.get();
    return lent != null && lock() instanceof PoolLimit pool ? pool.adapter.awaits(lent) : null;
  }
}
