package dev.holdup.base.thread;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Makes the agent's threads, and tells them from the application's. */
public final class AgentThreads {
  private AgentThreads() {}

  /**
   * A daemon named {@code holdup-ROLE}, not yet started. It inherits no thread-locals and no
   * context class loader, and hooks ignore whatever it locks.
   */
  public static Thread create(String role, Runnable work) {
    return new Own(work, "holdup-" + role);
  }

  /** Wakes a thread that has been told to stop, and waits up to two seconds for its end. */
  public static void awaitEnd(Thread thread) {
    LockSupport.unpark(thread);
    try {
      thread.join(2000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public static boolean owns(Thread thread) {
    return thread instanceof Own;
  }

  private static final class Own extends Thread {
    Own(Runnable work, String name) {
      super(root(), work, name, 0, false);
      setDaemon(true);
      setContextClassLoader(Own.class.getClassLoader());
    }
  }

  /**
   * The live platform threads, listed without {@code activeCount}, which an application's group can
   * override.
   *
   * @param all false for only those of the root group itself: the agent's, and a few of the JVM's
   */
  public static List<Thread> live(boolean all) {
    Thread[] threads = new Thread[256];
    int count;
    while ((count = root().enumerate(threads, all)) == threads.length) {
      threads = new Thread[threads.length * 4];
    }
    return Arrays.asList(threads).subList(0, count);
  }

  /** The group above all others. An application that counts its own group's threads sees none. */
  public static ThreadGroup root() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
