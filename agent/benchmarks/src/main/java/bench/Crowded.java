package bench;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import programs.Stage;

/** The scraped JVM: calls each method of a class on two threads at once, so that one waits. */
public final class Crowded {
  private Crowded() {}

  public static void main(String[] arguments) throws Exception {
    List<Callable<Object>> calls = new ArrayList<>();
    for (Method method : Class.forName(arguments[0]).getDeclaredMethods()) {
      calls.addAll(Collections.<Callable<Object>>nCopies(2, () -> method.invoke(null)));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Object> call : threads.invokeAll(calls)) {
      call.get();
    }
    threads.shutdown();
    Stage.reach("full");
  }
}
