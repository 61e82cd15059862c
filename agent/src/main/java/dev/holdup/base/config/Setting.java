package dev.holdup.base.config;

import java.nio.file.Path;
import java.util.Locale;

/**
 * One key and value as the user wrote them.
 *
 * @param origin where they were written, worded to follow "in" in a message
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

  /** The NAME of {@code lock.NAME.KEY} or {@code pool.NAME.KEY}; empty if the key has none. */
  String name() {
    int start = key.indexOf('.') + 1;
    return key.substring(start, Math.max(start, key.lastIndexOf('.')));
  }

  /** The KEY of {@code lock.NAME.KEY} or {@code pool.NAME.KEY}. */
  String lastPart() {
    return key.substring(key.lastIndexOf('.') + 1);
  }

  /**
   * The value, refused if it has a control character or a comment, which a path or name would
   * accept.
   */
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

  String refusal(OptionKey definition, String consequence) {
    return problem("expected " + definition.accepts() + slip() + "; " + consequence);
  }

  /** A line that names the key, the value and the source. A URL's password is left out. */
  String problem(String cause) {
    String shown = brief(value).replaceFirst("[^/]*:[^/]*@", "***@");
    return "bad option " + brief(key) + '=' + shown + " in " + origin + ": " + cause;
  }

  /** The message for an unknown key. It leaves out the value, which may be a misplaced secret. */
  String unknown(String nearest) {
    return "unknown option "
        + brief(key)
        + " in "
        + origin
        + " is ignored; the nearest is "
        + brief(nearest);
  }

  /**
   * The message for a per-lock or per-pool key that is unknown. It suggests this prefix and last
   * part instead.
   */
  String unknown(String prefix, String lastPart) {
    return unknown(prefix + (name().isEmpty() ? "NAME" : name()) + '.' + lastPart);
  }

  static String brief(String text) {
    return text.length() <= SHOWN ? text : text.substring(0, SHOWN) + "...";
  }
}
