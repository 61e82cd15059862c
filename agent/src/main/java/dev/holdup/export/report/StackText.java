package dev.holdup.export.report;

import dev.holdup.library.KnownLibraries;
import java.util.ArrayList;
import java.util.List;

/** A stack for a person at a terminal. */
public final class StackText {
  private StackText() {}

  /** Its lines, cut to this many frames, but never before the site. */
  public static List<String> of(List<String> stack, String site, int frames) {
    int last = Math.max(stack.indexOf(site), firstOfTheApplication(stack));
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

  /** The site of a stack that is not the finding's own, such as another thread's in a deadlock. */
  private static int firstOfTheApplication(List<String> stack) {
    for (int i = 0; i < stack.size(); i++) {
      if (KnownLibraries.isApplication(stack.get(i).replaceFirst("\\.[^.(]*\\(.*", ""))) {
        return i;
      }
    }
    return -1;
  }
}
