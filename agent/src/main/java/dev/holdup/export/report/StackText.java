package dev.holdup.export.report;

import java.util.ArrayList;
import java.util.List;

/** A stack for a person at a terminal. */
public final class StackText {
  private static final int CALLERS = 2;

  private StackText() {}

  /**
   * Its lines, cut to this many frames. Where a site lies deeper, the libraries' frames before it
   * are left out instead, and its nearest callers follow it.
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

  private static void addSkipped(List<String> lines, int frames) {
    if (frames > 0) {
      lines.add("    ... " + frames + " more");
    }
  }
}
