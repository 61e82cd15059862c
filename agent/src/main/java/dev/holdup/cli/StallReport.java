package dev.holdup.cli;

import dev.holdup.export.report.StackText;
import dev.holdup.model.Prose;
import dev.holdup.model.Stall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A stall for a ticket: its sentence, and then each link with the stacks of its threads. */
final class StallReport {
  private static final int FRAMES = 8;

  private StallReport() {}

  static List<String> of(Stall stall) {
    List<String> lines =
        new ArrayList<>(List.of(Overview.headline(stall) + ". " + stall.message()));
    for (Stall.Link link : stall.chain()) {
      lines.add("  -> " + describe(link));
      link.groups().forEach(group -> lines.addAll(group(group)));
    }
    Stall.Root root = stall.root();
    lines.add(
        "  => "
            + (root.count() > 0 ? Prose.counted(root.count(), "thread") + ", " : "")
            + root.state());
    root.groups().forEach(group -> lines.addAll(group(group)));
    stall.branches().forEach(link -> lines.add("  also held up: " + describe(link)));
    return lines;
  }

  private static String describe(Stall.Link link) {
    return link.lock()
        + " ("
        + link.kind().label()
        + "): "
        + link.waiters()
        + " waiting"
        + (link.refused() > 0 ? ", " + link.refused() + " refused in the last minute" : "");
  }

  private static List<String> group(Stall.Group group) {
    int more = group.count() - group.threads().size();
    String names = String.join(", ", group.threads()) + (more > 0 ? " and " + more + " more" : "");
    return Stream.concat(
            Stream.of("     " + names + ':'),
            StackText.of(group.stack(), group.site(), FRAMES).stream().map(line -> "   " + line))
        .toList();
  }
}
