package bench;

import org.openjdk.jmh.infra.Blackhole;
import programs.Stage;

/** Another process on the same machine, which wants every core until its input ends. */
public final class Hog {
  private Hog() {}

  public static void main(String[] arguments) {
    for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
      Thread spinner = new Thread(() -> Blackhole.consumeCPU(Long.MAX_VALUE));
      spinner.setDaemon(true);
      spinner.start();
    }
    Stage.reach("spinning");
  }
}
