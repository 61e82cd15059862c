package dev.holdup.export.profile;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Profile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A line for each call path: its frames between semicolons, a space, and its microseconds. */
public final class Collapsed {
  private static final Pattern LINE = Pattern.compile("(.+) (\\d{1,18})");

  private Collapsed() {}

  public static String write(Profile profile) {
    return profile.micros().entrySet().stream()
        .map(path -> line(path.getKey()) + ' ' + path.getValue() + '\n')
        .sorted()
        .collect(Collectors.joining());
  }

  /** The format has no escapes, so a semicolon in a name becomes a comma. */
  public static String line(List<String> path) {
    return path.stream()
        .map(frame -> Log.printable(frame).replace(';', ','))
        .collect(Collectors.joining(";"));
  }

  /**
   * Reads a profile.
   *
   * @throws IOException with a message for the user
   */
  public static Profile read(String text) throws IOException {
    Map<List<String>, Long> micros = new HashMap<>();
    List<String> lines = text.replaceFirst("^\uFEFF", "").lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher line = LINE.matcher(lines.get(i));
      if (line.matches()) {
        micros.merge(
            List.of(line.group(1).split(";", -1)), Long.parseLong(line.group(2)), Long::sum);
      } else if (!lines.get(i).isEmpty()) {
        throw new IOException("line " + (i + 1) + " is not a call path and a number");
      }
    }
    return new Profile(micros);
  }
}
