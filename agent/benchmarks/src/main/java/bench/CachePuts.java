package bench;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import java.util.Map;

/** One thread that puts new keys into a full cache, so that each put evicts an entry. */
final class CachePuts implements Workload {
  private static final int SIZE = 10_000;
  private static final int STEP = 100;

  private final Map<Integer, Integer> cache;
  private int key;

  private CachePuts(Map<Integer, Integer> cache) {
    this.cache = cache;
  }

  static CachePuts guava() {
    return new CachePuts(
        CacheBuilder.newBuilder().maximumSize(SIZE).<Integer, Integer>build().asMap());
  }

  static CachePuts caffeine() {
    return new CachePuts(Caffeine.newBuilder().maximumSize(SIZE).<Integer, Integer>build().asMap());
  }

  @Override
  public int step() {
    for (int i = 0; i < STEP; i++) {
      cache.put(key++, i);
    }
    return STEP;
  }
}
