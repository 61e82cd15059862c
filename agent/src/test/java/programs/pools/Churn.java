package programs.pools;

import static programs.Stage.reach;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import programs.Stage;
import programs.pools.subjects.Things;

/**
 * Makes executors and a pool that last, while more short-lived ones exist than the agent tracks.
 */
public final class Churn {
  private static final CountDownLatch never = new CountDownLatch(1);

  private Churn() {}

  public static void main(String[] arguments) throws Exception {
    List<ExecutorService> brief = new ArrayList<>();
    List<GenericObjectPool<Object>> briefPools = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      brief.add(Executors.newFixedThreadPool(1));
      if (i % 2 == 0) {
        brief.get(i).shutdown();
      }
      briefPools.add(pool(2));
      briefPools.get(i).borrowObject();
    }
    fill(amongUnused());
    GenericObjectPool<Object> lasting = pool(1);
    lasting.borrowObject();

    // Each has a thread now, so there is no room to be made.
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      ExecutorService live = Executors.newFixedThreadPool(1);
      live.execute(() -> {});
      brief.add(live);
    }
    fill(Executors.newFixedThreadPool(1, work -> new Thread(work, "among-live-1")));

    brief.forEach(ExecutorService::shutdown);
    briefPools.forEach(GenericObjectPool::close);
    reach("calm");
    Stage.start("borrower", lasting::borrowObject);
    reach("waiting");
  }

  private static ExecutorService amongUnused() {
    return Executors.newFixedThreadPool(1);
  }

  private static void fill(ExecutorService executor) {
    for (int i = 0; i < 4; i++) {
      executor.execute(Stage.task(never::await));
    }
  }

  private static GenericObjectPool<Object> pool(int size) {
    GenericObjectPoolConfig config = new GenericObjectPoolConfig();
    config.setJmxEnabled(false);
    config.setMaxTotal(size);
    return new GenericObjectPool<>(new Things(), config);
  }
}
