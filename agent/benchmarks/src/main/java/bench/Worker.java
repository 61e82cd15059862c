package bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import programs.Stage;

/** The measured JVM: runs one slice of a program each time that {@link Turns} lets it. */
public final class Worker {
  private final Workload workload;
  private final ExecutorService threads;
  private volatile boolean running;

  private Worker(Workload workload) {
    this.workload = workload;
    threads = Executors.newFixedThreadPool(workload.threads());
  }

  /** Takes the program's name, the number of slices, and the milliseconds of each. */
  public static void main(String[] arguments) throws Exception {
    Program program = Program.valueOf(arguments[0]);
    Worker worker = new Worker(program.workload.call());
    try {
      Stage.reach("ready");
      for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
        Stage.reach("slice", worker.slice(Integer.parseInt(arguments[2])));
      }
      System.gc();
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      Stage.reach("heap", (double) heap);
    } finally {
      worker.threads.shutdown();
    }
  }

  /** Nanoseconds per operation. */
  private double slice(int millis) throws Exception {
    long start = System.nanoTime();
    running = true;
    List<Future<Long>> shares = new ArrayList<>();
    for (int i = 0; i < workload.threads(); i++) {
      shares.add(threads.submit(this::share));
    }
    Thread.sleep(millis);
    running = false;
    long operations = 0;
    for (Future<Long> share : shares) {
      operations += share.get();
    }
    return (double) (System.nanoTime() - start) / operations;
  }

  private long share() throws Exception {
    long operations = 0;
    do {
      operations += workload.step();
    } while (running);
    return operations;
  }
}
