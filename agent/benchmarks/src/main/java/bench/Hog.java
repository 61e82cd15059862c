package bench;

import java.io.IOException;
import org.openjdk.jmh.infra.Blackhole;

/** Another process on the same machine, which wants every core until its input ends. */
public final class Hog {
  private Hog() {}

  public static void main(String[] arguments) throws IOException {
    for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
      Thread spinner = new Thread(() -> Blackhole.consumeCPU(Long.MAX_VALUE));
      spinner.setDaemon(true);
      spinner.start();
    }
    Worker.reach("spinning", 0);
  }
}
