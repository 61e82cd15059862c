package programs.pools;

import static programs.Stage.reach;

import com.zaxxer.hikari.pool.HikariPool;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.util.ConcurrencyThrottleSupport;
import programs.Stage;
import programs.pools.subjects.HomeMade;
import programs.pools.subjects.ObjectPool;

/** Has pools and executors that no constructor has run for, as proxies are, beside real ones. */
public final class Proxied {
  private static final List<Object> proxies = new ArrayList<>();
  private static final Subject pool = new ObjectPool();
  private static final Subject declared = new HomeMade();
  private static final ExecutorService mail =
      Executors.newFixedThreadPool(1, work -> new Thread(work, "mail-1"));

  private Proxied() {}

  @SuppressWarnings("serial")
  private static final class Throttle extends ConcurrencyThrottleSupport {}

  public static void main(String[] arguments) throws Exception {
    for (Class<?> type :
        List.of(
            GenericObjectPool.class,
            HikariPool.class,
            HomeMade.class,
            Throttle.class,
            ThreadPoolExecutor.class,
            QueuedThreadPool.class)) {
      proxies.add(blank(type));
    }
    pool.borrow(1);
    CountDownLatch never = new CountDownLatch(1);
    for (int i = 0; i < 4; i++) {
      mail.execute(Stage.task(never::await));
    }
    reach("started");
    // The hooks meet such instances too, where a proxy does not override the method.
    for (Stage.Work call :
        List.<Stage.Work>of(
            () -> blank(GenericObjectPool.class).borrowObject(1L),
            () -> blank(HikariPool.class).getConnection(1),
            () -> blank(QueuedThreadPool.class).execute(() -> {}))) {
      try {
        call.run();
      } catch (NullPointerException | RejectedExecutionException expected) {
        proxies.add(expected);
      }
    }
    pool.borrow(1);
    declared.borrow(1);
    reach("called");
  }

  private static <T> T blank(Class<T> type) throws ReflectiveOperationException {
    Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    field.setAccessible(true);
    return type.cast(
        field.getType().getMethod("allocateInstance", Class.class).invoke(field.get(null), type));
  }
}
