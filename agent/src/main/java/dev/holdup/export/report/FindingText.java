package dev.holdup.export.report;

import dev.holdup.library.KnownLibraries;
import dev.holdup.log.Log;
import dev.holdup.model.Finding;
import dev.holdup.model.Finding.Candidate;
import dev.holdup.model.Finding.Evidence;
import dev.holdup.model.FindingType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A finding for a person at a terminal: one line that says it all, then its stacks. */
public final class FindingText {
  private final List<String> lines = new ArrayList<>();
  private final int frames;

  private FindingText(int frames) {
    this.frames = frames;
  }

  /** Safe to print as it is. Each stack is cut to this many frames, but never before the site. */
  public static String of(Finding finding, int frames) {
    FindingText text = new FindingText(frames);
    text.describe(finding);
    return text.lines.stream()
        .map(Log::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  private void describe(Finding finding) {
    lines.add(
        finding.type().label()
            + " ("
            + finding.confidence().label()
            + (finding.active() ? "" : ", inactive")
            + ") on "
            + finding.lock()
            + " at "
            + finding.site()
            + ": "
            + finding.message());
    Evidence evidence = finding.evidence();
    if (evidence.stacks().isEmpty() && evidence.candidates().isEmpty()) {
      stack(finding.stack(), finding.site());
    }
    for (int i = 0; i < evidence.stacks().size(); i++) {
      boolean named =
          finding.type() == FindingType.DEADLOCK
              && i < evidence.threads().size()
              && i < evidence.locks().size();
      lines.add(
          named
              ? "  \"" + evidence.threads().get(i) + "\" waits for " + evidence.locks().get(i) + ':'
              : "  order " + (i + 1) + ':');
      stack(evidence.stacks().get(i), finding.site());
    }
    for (Candidate candidate : evidence.candidates()) {
      String call = finding.type() == FindingType.PERMIT_LEAK ? "acquire" : "release";
      lines.add("  candidate " + call + " (" + candidate.count() + " seen):");
      stack(candidate.stack(), candidate.site());
    }
    if (!evidence.holderStack().isEmpty()) {
      lines.add("  the holder is now:");
      stack(evidence.holderStack(), finding.site());
    }
  }

  private void stack(List<String> stack, String site) {
    int last = Math.max(stack.indexOf(site), firstOfTheApplication(stack));
    int shown = Math.min(stack.size(), Math.max(frames, last + 1));
    for (String frame : stack.subList(0, shown)) {
      lines.add("    at " + frame);
    }
    if (shown < stack.size()) {
      lines.add("    ... " + (stack.size() - shown) + " more");
    }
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
