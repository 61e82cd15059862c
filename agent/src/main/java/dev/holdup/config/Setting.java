package dev.holdup.config;

import java.nio.file.Path;
import java.util.Locale;

/**
 * One key and value as the user wrote them.
 *
 * @param origin where, to follow the word "in" in a message
 * @param folder what a relative path starts from
 */
record Setting(String key, String value, String origin, Path folder) {
  private static final int SHOWN = 200;

  Setting {
    key = key.strip();
    value = unquoted(value.strip());
  }

  private static String unquoted(String text) {
    boolean quoted =
        text.length() >= 2
            && (text.charAt(0) == '"' || text.charAt(0) == '\'')
            && text.indexOf(text.charAt(0), 1) == text.length() - 1;
    return quoted ? text.substring(1, text.length() - 1) : text;
  }

  boolean isPerLock() {
    return key.toLowerCase(Locale.ROOT).startsWith(LockKey.PREFIX);
  }

  boolean isPerPool() {
    return key.toLowerCase(Locale.ROOT).startsWith(PoolKey.PREFIX);
  }

  /** The value, unless it shows a slip that a path or a name would otherwise swallow. */
  String checkedValue() {
    Values.require(slip().isEmpty());
    return value;
  }

  private String slip() {
    for (int i = 0; i < value.length(); i++) {
      if (Character.isISOControl(value.charAt(i))) {
        return ", with no control character (in the config file, write \\ as / or \\\\)";
      }
    }
    return value.contains(" #") ? ", and a comment needs a line of its own" : "";
  }

  String refusal(Key definition, String consequence) {
    return problem("expected " + definition.accepts() + slip() + "; " + consequence);
  }

  /** A line that names the key, the value and the source. A URL's password is left out. */
  String problem(String cause) {
    String shown = brief(value).replaceFirst("[^/]*:[^/]*@", "***@");
    return "bad option " + brief(key) + '=' + shown + " in " + origin + ": " + cause;
  }

  /** Leaves the value out, since the key may be a guess at where a secret goes. */
  String unknown(String nearest) {
    return "unknown option "
        + brief(key)
        + " in "
        + origin
        + " is ignored; the nearest is "
        + brief(nearest);
  }

  static String brief(String text) {
    return text.length() <= SHOWN ? text : text.substring(0, SHOWN) + "...";
  }
}
