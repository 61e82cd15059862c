package programs.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;

/**
 * Takes one server through its life in a child JVM. The test decides how long each phase lasts.
 *
 * <p>Arguments: the server's name, a folder for its data, and two free ports.
 */
public final class ServerMain {
  private static final BufferedReader TEST =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  private ServerMain() {}

  public static void main(String[] arguments) {
    try {
      Workload workload = Server.named(arguments[0]).workload();
      workload.start(
          Path.of(arguments[1]), Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
      reach("started", "");
      Load load = new Load();
      workload.addTo(load);
      reach("loaded", "");
      load.stop();
      reach("idle", workload.settle());
      workload.stop();
      reach("stopped", "");
    } catch (Exception | AssertionError | LinkageError e) {
      fail(e);
    }
  }

  /** Tells the test that the program is here, with a value, and waits until it may go on. */
  private static void reach(String point, Object value) throws IOException {
    System.out.println("@" + point + " " + value);
    Load.check(TEST.readLine() != null, "the test is still running");
  }

  /** Ends the JVM at once, which a server's threads would otherwise keep alive. */
  static void fail(Throwable cause) {
    cause.printStackTrace(System.err);
    Runtime.getRuntime().halt(3);
  }
}
