package programs.pools;

import static programs.Stage.reach;

import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import programs.pools.subjects.Things;

/**
 * Twice borrows a million times and makes 10,000 pools, and says after each how much heap is used.
 */
public final class Turnover {
  private Turnover() {}

  public static void main(String[] arguments) throws Exception {
    GenericObjectPool<Object> lasting = pool();
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 1_000_000; i++) {
        lasting.returnObject(lasting.borrowObject());
      }
      for (int i = 0; i < 10_000; i++) {
        GenericObjectPool<Object> brief = pool();
        brief.borrowObject();
        ExecutorService executor = Executors.newFixedThreadPool(1);
        if (i % 2 == 0) {
          brief.close();
          executor.shutdown();
        }
      }
      System.gc();
      reach("collected");
      System.gc();
      reach("round", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
  }

  private static GenericObjectPool<Object> pool() {
    GenericObjectPoolConfig config = new GenericObjectPoolConfig();
    config.setJmxEnabled(false);
    return new GenericObjectPool<>(new Things(), config);
  }
}
