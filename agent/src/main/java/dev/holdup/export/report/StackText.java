package dev.holdup.export.report;

import java.util.ArrayList;
import java.util.List;

/** A stack for a person at a terminal. */
public final class StackText {
  private static final int CALLERS = 2;
  private static final int OWN_CALLERS = 3;

  private StackText() {}

  /**
   * Returns the first {@code frames} frames as lines. A site that lies deeper is still shown, with
   * the frame above it and its two callers, and each gap becomes "... N more".
   */
  public static List<String> of(List<String> stack, List<String> sites, int frames) {
    int site = sites.stream().mapToInt(stack::indexOf).max().orElse(-1);
    int end = Math.min(stack.size(), Math.max(frames, site + 1 + CALLERS));
    List<String> lines = new ArrayList<>();
    int skipped = 0;
    for (int i = 0; i < end; i++) {
      if (i >= frames && i < site - 1 && !sites.contains(stack.get(i))) {
        skipped++;
      } else {
        addSkipped(lines, skipped);
        skipped = 0;
        lines.add("    at " + stack.get(i));
      }
    }
    addSkipped(lines, stack.size() - end);
    return lines;
  }

  /**
   * The site, and its first callers from the same two package levels. The method that holds a
   * connection is often one of those, with a library's proxies in between.
   */
  static List<String> withOwnCallers(List<String> stack, String site) {
    String own = site.substring(0, site.indexOf('.', site.indexOf('.') + 1) + 1);
    return stack.stream()
        .dropWhile(frame -> !frame.equals(site))
        .filter(frame -> frame.startsWith(own) && !frame.contains("$$"))
        .limit(1 + OWN_CALLERS)
        .toList();
  }

  private static void addSkipped(List<String> lines, int frames) {
    if (frames > 0) {
      lines.add("    ... " + frames + " more");
    }
  }
}
