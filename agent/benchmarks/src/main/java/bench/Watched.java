package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** Guards against a flattering figure from an agent that saw nothing. */
final class Watched {
  /** Set in a JVM that runs under Holdup. */
  static final String PORT_PROPERTY = "bench.port";

  private Watched() {}

  /** Under Holdup, fails unless it counted acquisitions of a lock whose name begins so. */
  static void require(String name) throws IOException {
    Integer port = Integer.getInteger(PORT_PROPERTY);
    if (port != null) {
      require(name, port);
    }
  }

  /** The same, of the agent at this port. */
  static void require(String name, int port) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + port + "/api/report");
    try (InputStream reply = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      String report = new String(reply.readAllBytes(), UTF_8);
      for (JsonElement element :
          JsonParser.parseString(report).getAsJsonObject().getAsJsonArray("locks")) {
        JsonObject lock = element.getAsJsonObject();
        if (lock.get("lock").getAsString().startsWith(name)
            && lock.get("acquisitions").getAsLong() > 0) {
          return;
        }
      }
      throw new IllegalStateException("Holdup did not watch " + name + ": " + report);
    }
  }
}
