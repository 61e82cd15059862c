package bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** HTTP load from {@code wrk}, which leaves nearly all of the cores to the server. */
final class Wrk implements Client {
  /** It looks this often whether it should stop. */
  private static final int TICK_MILLIS = 100;

  private static final Pattern RESULT = Pattern.compile("result (\\d+) (\\d+) (\\d+) (\\d+)");
  private static final String SCRIPT =
      """
      local requests, sent = {}, 0
      function init(routes)
        for i, route in ipairs(routes) do requests[i] = wrk.format(route:match("(%S+) (%S+)")) end
      end
      function request()
        sent = sent + 1
        return requests[sent % #requests + 1]
      end
      function done(all, latency)
        local e = all.errors
        print(string.format("result %d %d %d %d", all.requests, all.duration,
          latency:percentile(99), e.status + e.connect + e.read + e.write + e.timeout))
      end
      """;

  private final List<String> target = new ArrayList<>();

  /** Sends the routes in turn. A route reads {@code GET /path}. */
  Wrk(int port, List<String> routes, Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("routes.lua"), SCRIPT);
    target.addAll(List.of("--script", script.toString(), "http://127.0.0.1:" + port, "--"));
    target.addAll(routes);
  }

  /** Its own duration is in whole seconds, so it is interrupted, shortly before a tick. */
  @Override
  public Spell load(int connections, int millis) throws IOException, InterruptedException {
    String seconds = Double.toString(Math.max(millis - TICK_MILLIS / 5, TICK_MILLIS / 2) / 1e3);
    List<String> command =
        new ArrayList<>(List.of("timeout", "--foreground", "--preserve-status", "-sINT", seconds));
    command.addAll(List.of("wrk", "-t1", "-c" + connections, "-d" + (millis / 1000 + 1)));
    command.addAll(target);
    String output = Tool.run(command);
    Matcher result = RESULT.matcher(output);
    if (!result.find() || !result.group(4).equals("0")) {
      throw new IOException("Not every request to " + target + " succeeded:\n" + output);
    }
    return new Spell(
        Long.parseLong(result.group(1)),
        Long.parseLong(result.group(2)) / 1e6,
        Long.parseLong(result.group(3)) / 1e3);
  }
}
