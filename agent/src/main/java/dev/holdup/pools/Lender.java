package dev.holdup.pools;

import dev.holdup.state.Holder;
import java.util.List;

/** A pool or a stamped lock, as those who wait for it see it. */
public interface Lender {
  /**
   * Who is in the way of those who wait under one key.
   *
   * @param wanted when the oldest of them began to wait
   */
  List<Holder> inTheWay(int key, long wanted);
}
