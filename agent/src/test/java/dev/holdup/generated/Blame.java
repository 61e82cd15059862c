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

  private static final Pattern LINE = Pattern.compile("\\((\\w+)\\.java:(\\d+)\\)$");

  /**
   * The site decides. If it is a line that all paths share, the nearest caller does; a guilty line
   * further out, such as that of an enclosing call, does not count.
   */
  static Blame of(Finding.Place place, Source source) {
    List<String> callers =
        place.stack().stream().dropWhile(frame -> !frame.equals(place.site())).toList();
    for (String frame : Stream.concat(Stream.of(place.site()), callers.stream()).toList()) {
      Matcher line = LINE.matcher(frame);
      if (!line.find() || !line.group(1).equals(source.name())) {
        return frame.startsWith("programs.") ? INNOCENT : NOBODY;
      }
      int number = Integer.parseInt(line.group(2));
      if (!source.marked(Source.SHARED).contains(number)) {
        return source.marked(Source.GUILTY).contains(number) ? GUILTY : INNOCENT;
      }
    }
    return NOBODY;
  }
}
