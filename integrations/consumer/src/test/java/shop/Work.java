package shop;

/** What the tests need to get their threads into place. */
final class Work {
  interface Step {
    void run() throws Exception;
  }

  private Work() {}

  static Runnable unchecked(Step step) {
    return () -> {
      try {
        step.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    };
  }

  static Thread start(Step step) {
    Thread thread = new Thread(unchecked(step));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static Runnable soon(Step step) {
    return unchecked(
        () -> {
          Thread.sleep(100);
          step.run();
        });
  }
}
