package programs.lifecycle;

import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import programs.Stage;

/** Chooses IPv4 and a hosts file, its argument, after the agent's threads have had their turn. */
public final class OwnNetwork {
  private OwnNetwork() {}

  public static void main(String[] arguments) throws Exception {
    Stage.sleep(500);
    Setup.choose(arguments[0]);
    boolean six = true;
    try {
      ServerSocketChannel.open(StandardProtocolFamily.INET6).close();
    } catch (UnsupportedOperationException onlyFour) {
      six = false;
    }
    Stage.check(!six, "IPv6 is off");
    Stage.reach("resolved", InetAddress.getAllByName("otel_collector")[0].getHostAddress());
  }

  private static final class Setup {
    static void choose(String hosts) {
      System.setProperty("java.net.preferIPv4Stack", "true");
      System.setProperty("jdk.net.hosts.file", hosts);
    }
  }
}
