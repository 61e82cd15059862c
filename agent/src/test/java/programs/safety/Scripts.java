package programs.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Defines, runs and drops classes as a script engine does, and leaks a permit when it has most. */
public final class Scripts {
  /** The template. Each copy gets another number. */
  public static final class Script0000 implements Runnable {
    static final Semaphore SLOTS = new Semaphore(2);
    private final ReentrantLock lock = new ReentrantLock();

    @Override
    public synchronized void run() {
      SLOTS.acquireUninterruptibly();
      lock.lock();
      try {
        SLOTS.release();
      } finally {
        lock.unlock();
      }
    }
  }

  private static final class Late {
    static final Semaphore PERMITS = new Semaphore(5);

    static void leak() {
      PERMITS.acquireUninterruptibly();
    }
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  private static final List<Runnable> LOADED = new ArrayList<>();

  private Scripts() {}

  public static void main(String[] arguments) throws Exception {
    run(1, 800);
    Late.leak();
    Stage.reach("full");
    List<WeakReference<Class<?>>> classes =
        LOADED.stream().map(script -> new WeakReference<Class<?>>(script.getClass())).toList();
    LOADED.clear();
    // The agent's stacks keep their classes until the watchdog has turned them into text.
    while (!classes.stream().allMatch(type -> type.refersTo(null))) {
      System.gc();
      Thread.sleep(100);
    }
    Stage.reach("dropped");
    run(1001, 1100);
    Stage.reach("more");
  }

  private static void run(int first, int last) throws Exception {
    String template;
    try (InputStream file = Scripts.class.getResourceAsStream("Scripts$Script0000.class")) {
      template = new String(file.readAllBytes(), ISO_8859_1);
    }
    for (int i = first; i <= last; i++) {
      String renamed = template.replace("Script0000", "Script%04d".formatted(i));
      Class<?> type = new Loader().define(renamed.getBytes(ISO_8859_1));
      Runnable script = (Runnable) type.getConstructor().newInstance();
      script.run();
      LOADED.add(script);
    }
  }
}
