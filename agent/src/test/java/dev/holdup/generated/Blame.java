package dev.holdup.generated;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kind of line that a site and its stack send the reader to. */
enum Blame {
  GUILTY,
  INNOCENT,
  /** No line of the application, or a shared line without its caller. */
  NOBODY;

  /** A frame of a generated class. One that ran during an attach has no file name. */
  private static final Pattern LINE = Pattern.compile(Source.PACKAGE + "\\.(\\w+)[.$].*:(\\d+)\\)");

  /**
   * The site decides. If it is a line that all paths share, the nearest caller does; a guilty line
   * further out, such as that of an enclosing call, does not count.
   */
  static Blame of(Finding.Place place, Source source) {
    List<String> callers =
        place.stack().stream().dropWhile(frame -> !frame.equals(place.site())).toList();
    for (String frame : Stream.concat(Stream.of(place.site()), callers.stream()).toList()) {
      Matcher line = LINE.matcher(frame);
      if (!line.matches() || !line.group(1).equals(source.name())) {
        return frame.startsWith("programs.") && !otherReleaseIsInSupportCode(source.choices())
            ? INNOCENT
            : NOBODY;
      }
      int number = Integer.parseInt(line.group(2));
      if (!source.marked(Source.SHARED).contains(number)) {
        return source.marked(Source.GUILTY).contains(number) ? GUILTY : INNOCENT;
      }
    }
    return NOBODY;
  }

  /**
   * Whether one of the two releases is made by a library when a reply completes. Its site is then
   * the line that completes every reply, which is no wrong answer but no help either.
   */
  private static boolean otherReleaseIsInSupportCode(Choices choices) {
    return choices.fault() == Fault.TWO_CALLBACKS
        && choices.flows().get(choices.guiltyPath()) == Flow.DECORATED_STAGE;
  }
}
