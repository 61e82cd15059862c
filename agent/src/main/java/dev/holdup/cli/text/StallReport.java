package dev.holdup.cli.text;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Stall;
import dev.holdup.export.report.StackText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A stall for a ticket: its sentence, and then each link with the stacks of its threads. */
public final class StallReport {
  private static final int FRAMES = 8;
  private static final double DATED_SECONDS = 2;

  private StallReport() {}

  static String headline(Stall stall) {
    boolean queue = stall.chain().stream().limit(1).anyMatch(head -> head.waiters() > 0);
    // Those of a blocked event loop wait in their sockets, and cannot be counted.
    boolean unseen =
        stall.chain().stream()
            .limit(1)
            .anyMatch(head -> head.anyKind() == Kind.EXECUTOR && head.refused() == 0);
    String who =
        queue ? stall.waiters() + " waiting" : unseen ? "connections waiting" : "callers refused";
    return "STALL: " + who + " for " + Figures.time(stall.seconds());
  }

  public static String summary(Stall stall) {
    return headline(stall) + ". " + stall.message();
  }

  static List<String> of(Stall stall) {
    List<String> lines = new ArrayList<>(List.of(summary(stall)));
    lines.addAll(chain(stall));
    return lines;
  }

  static List<String> chain(Stall stall) {
    List<String> lines = new ArrayList<>();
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
        + link.anyKind().label()
        + "): "
        + link.waiters()
        + " waiting"
        + (link.refused() > 0 ? ", " + link.refused() + " refused in the last minute" : "");
  }

  private static List<String> group(Stall.Group group) {
    int more = group.count() - group.threads().size();
    String names =
        group.threads().isEmpty()
            ? "taken at"
            : String.join(", ", group.threads()) + (more > 0 ? " and " + more + " more" : "");
    String age =
        group.ageSeconds() < DATED_SECONDS ? "" : ", " + Figures.time(group.ageSeconds()) + " ago";
    List<String> stack =
        group.stack().isEmpty()
            ? List.of("    at " + group.site() + ", with no stack taken")
            : StackText.of(group.stack(), List.of(group.site()), FRAMES);
    return Stream.concat(
            Stream.of("     " + names + age + ':'), stack.stream().map(line -> "   " + line))
        .toList();
  }
}
