package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.List;

/** Guards against a flattering figure from an agent that was not at work. */
final class Watched {
  /** Set in a JVM that runs under Holdup. */
  static final String PORT_PROPERTY = "bench.port";

  private static final String REWRITTEN = "holdup_agent_classes_rewritten_total";
  private static final String ERRORS = "holdup_agent_errors_total";

  private Watched() {}

  /** Fails unless the agent at this port has rewritten classes, and has had no error. */
  static void require(int port) throws IOException {
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics");
    try (InputStream reply = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      Scrape scrape = new Scrape(new String(reply.readAllBytes(), UTF_8));
      if (scrape.sum(REWRITTEN) == 0 || scrape.sum(ERRORS) > 0) {
        throw new IllegalStateException(
            "Holdup was not watching: " + List.of(scrape.lines(REWRITTEN), scrape.lines(ERRORS)));
      }
    }
  }
}
