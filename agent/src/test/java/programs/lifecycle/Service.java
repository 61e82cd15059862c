package programs.lifecycle;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Takes all three kinds of lock without pause, and says on request what is left of the agent. */
public final class Service {
  public static final String ODD_NAME = "evil\033[2J\nname";

  private static final Semaphore PERMITS = new Semaphore(1);
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final List<WeakReference<ClassLoader>> LOADERS = new ArrayList<>();

  private Service() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 3; i++) {
      Stage.start(arguments.length > 0 ? ODD_NAME : "worker-" + i, Service::serve);
    }
    Sleepers sleepers = new Sleepers();
    Stage.reach("ready");
    while (true) {
      noteLoaders();
      sleepers.turnOver();
      Stage.reach("noted", LOADERS.size());
      Stage.reach("census", census());
    }
  }

  private static void serve() throws InterruptedException {
    while (true) {
      PERMITS.acquire();
      try {
        Thread.sleep(30);
      } finally {
        PERMITS.release();
      }
      record();
    }
  }

  private static synchronized void record() {
    LOCK.lock();
    try {
      Stage.sleep(5);
    } finally {
      LOCK.unlock();
    }
  }

  private static List<Thread> agentThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("holdup-"))
        .toList();
  }

  private static void noteLoaders() {
    agentThreads().stream()
        .map(Thread::getContextClassLoader)
        .distinct()
        .forEach(loader -> LOADERS.add(new WeakReference<>(loader)));
  }

  /** The agent's loaders and threads, then all threads, open files and loaded classes. */
  private static String census() {
    for (int i = 0; i < 50 && loadersAlive() > 0; i++) {
      Stage.sleep(100);
      System.gc();
    }
    return String.join(
        " ",
        Long.toString(loadersAlive()),
        Integer.toString(agentThreads().size()),
        Integer.toString(Thread.getAllStackTraces().size()),
        Integer.toString(filesLeftOpen()),
        Integer.toString(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()));
  }

  /** The fewest over half a second: the JVM's own threads open files too, each for a moment. */
  private static int filesLeftOpen() {
    int fewest = Integer.MAX_VALUE;
    for (int i = 0; i < 10; i++) {
      String[] files = new File("/proc/self/fd").list();
      fewest = Math.min(fewest, files == null ? 0 : files.length);
      Stage.sleep(50);
    }
    return fewest;
  }

  private static long loadersAlive() {
    return LOADERS.stream().filter(loader -> !loader.refersTo(null)).count();
  }
}
