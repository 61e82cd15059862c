package dev.holdup.export.report;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Finding.Candidate;
import dev.holdup.base.model.Finding.Evidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.FindingType.Trait;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A finding for a person at a terminal: a line with its type, site and message, then its stacks.
 */
public final class FindingText {
  private final List<String> lines = new ArrayList<>();
  private final int frames;

  private final List<String> applicationFrames;

  private FindingText(int frames, List<String> applicationFrames) {
    this.applicationFrames = applicationFrames;
    this.frames = frames;
  }

  /** Safe to print as it is. Each stack is cut to this many frames, but never before the site. */
  public static String of(Finding finding, int frames) {
    FindingText text = new FindingText(frames, finding.applicationFrames());
    text.describe(finding);
    return text.lines.stream()
        .map(Log::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  /** As in {@code permit_leak (confirmed) on com.acme.Client.bulkhead}. */
  public static String headline(Finding finding) {
    String state = finding.confidence().label() + (finding.active() ? "" : ", inactive");
    return finding.anyType().label() + " (" + state + ") on " + finding.lock();
  }

  private void describe(Finding finding) {
    lines.add(
        headline(finding)
            + " at "
            + finding.site()
            + (finding.active()
                ? ": "
                : ", last seen at "
                    + finding.lastSeen().truncatedTo(ChronoUnit.SECONDS)
                    + ", when it read: ")
            + finding.message());
    Evidence evidence = finding.evidence();
    boolean waiters = finding.has(Trait.STACKS_ARE_WAITERS);
    if ((waiters || evidence.stacks().isEmpty()) && evidence.candidates().isEmpty()) {
      stack(finding.stack(), finding.site());
    }
    for (int i = 0; i < evidence.stacks().size(); i++) {
      lines.add(waiters ? "  waiting for it:" : "  " + title(finding, i) + ':');
      stack(evidence.stacks().get(i), finding.site());
    }
    for (Candidate candidate : evidence.candidates()) {
      String call =
          finding.has(Trait.CANDIDATES_ARE_ACQUIRES)
              ? "acquire"
              : isKnown(finding) ? "release" : "call";
      lines.add("  candidate " + call + " (" + candidate.count() + " seen):");
      stack(candidate.stack(), candidate.site());
    }
    if (!evidence.holderStack().isEmpty()) {
      lines.add("  the holder is now:");
      stack(evidence.holderStack(), finding.site());
    }
  }

  /** What the stacks and candidates of a later release's type mean is not known here. */
  private static boolean isKnown(Finding finding) {
    return finding.anyType() instanceof FindingType;
  }

  private static String title(Finding finding, int index) {
    Evidence evidence = finding.evidence();
    if (!finding.has(Trait.CYCLE)
        || index >= Math.min(evidence.threads().size(), evidence.locks().size())) {
      return (isKnown(finding) ? "order " : "stack ") + (index + 1);
    }
    String lock = evidence.locks().get(index);
    return '"'
        + evidence.threads().get(index)
        + "\" waits for "
        + (index < evidence.links().size() ? evidence.links().get(index).numbered(lock) : lock);
  }

  private void stack(List<String> stack, String site) {
    Stream<String> own = stack.stream().filter(applicationFrames::contains).limit(1);
    lines.addAll(StackText.of(stack, Stream.concat(own, Stream.of(site)).toList(), frames));
  }
}
