package dev.holdup.record.pools;

import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.Holder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/**
 * The last pools that were closed or collected with items still out. Those may yet come back, and
 * are otherwise out at exit. For the watchdog alone.
 */
public final class ClosedPools {
  private static final int MOST = 32;

  private final Deque<PoolLimit> pools = new ArrayDeque<>();

  void add(PoolLimit pool) {
    List<Holder> out = pool.neverReturned();
    if (out.isEmpty()) {
      pool.forgetItems();
      return;
    }
    // A stack that stays must not keep its classes alive.
    out.stream().map(Holder::stack).filter(Objects::nonNull).forEach(CallStack::frames);
    pools.addLast(pool);
    if (pools.size() > MOST) {
      pools.removeFirst().forgetItems();
    }
  }

  public List<Holder> neverReturned() {
    return pools.stream().flatMap(pool -> pool.neverReturned().stream()).toList();
  }
}
