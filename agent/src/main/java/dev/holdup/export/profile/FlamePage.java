package dev.holdup.export.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.Profile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import one.convert.Arguments;
import one.convert.FlameGraph;

/** A flame graph as a page that needs nothing else. */
final class FlamePage {
  private FlamePage() {}

  static byte[] write(Profile profile) throws IOException {
    FlameGraph graph =
        new FlameGraph(new Arguments("--title", "Waiting time: one sample is a microsecond"));
    // The library puts names into a script as they are, where these could end it.
    graph.parseCollapsed(new StringReader(Collapsed.write(profile).replaceAll("<(?=[/!])", "< ")));
    return dump(graph);
  }

  static Profile read(String page) throws IOException {
    FlameGraph graph = new FlameGraph(new Arguments("-o", "collapsed"));
    try {
      graph.parseHtml(new StringReader(page));
    } catch (RuntimeException e) {
      throw new IOException("it is a page, but no flame graph", e);
    }
    // The library marks each frame with the colour that it has chosen.
    return Collapsed.read(new String(dump(graph), UTF_8).replaceAll("_\\[\\w](?=;| \\d+\\R)", ""));
  }

  private static byte[] dump(FlameGraph graph) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    graph.dump(new PrintStream(bytes, true, UTF_8));
    return bytes.toByteArray();
  }
}
