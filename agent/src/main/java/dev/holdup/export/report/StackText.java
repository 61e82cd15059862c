package dev.holdup.export.report;

import java.util.ArrayList;
import java.util.List;

/** A stack for a person at a terminal. */
public final class StackText {
  private StackText() {}

  /** Its lines, cut to this many frames, but never before any of those that matter. */
  public static List<String> of(List<String> stack, List<String> sites, int frames) {
    int last = sites.stream().mapToInt(stack::indexOf).max().orElse(-1);
    int shown = Math.min(stack.size(), Math.max(frames, last + 1));
    List<String> lines = new ArrayList<>();
    for (String frame : stack.subList(0, shown)) {
      lines.add("    at " + frame);
    }
    if (shown < stack.size()) {
      lines.add("    ... " + (stack.size() - shown) + " more");
    }
    return lines;
  }
}
