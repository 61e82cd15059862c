package dev.holdup.base.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * Agent arguments: {@code key=value,key=value}. In a key a backslash escapes any character, as in
 * the config file, so that a line from a finding works in both. In a value it escapes only a comma,
 * so that Windows paths need nothing.
 */
public final class Arguments {
  private static final String ORIGIN = "the agent arguments";

  private Arguments() {}

  /**
   * Checks arguments that are meant for another JVM, with the files that they name, and returns
   * them with their paths made absolute. Use the result only if there was no problem.
   *
   * @param folder the absolute folder that relative paths start from
   */
  public static String forAttach(String arguments, Path folder, Consumer<String> problems) {
    StringJoiner absolute = new StringJoiner(",");
    for (Setting setting : parse(arguments, folder, problems)) {
      String key = setting.key().replaceAll("[\\\\,=]", "\\\\$0");
      absolute.add(key + '=' + absolute(setting).replace(",", "\\,"));
    }
    Options.read(absolute.toString(), new Properties(), Map.of(), problems);
    return absolute.toString();
  }

  private static String absolute(Setting setting) {
    Option option = Option.named(setting.key());
    if (option == null || !option.isPath() || setting.value().isEmpty()) {
      return setting.value();
    }
    try {
      return Values.path(setting).toString();
    } catch (InvalidPathException reportedWhenRead) {
      return setting.value();
    }
  }

  static List<Setting> parse(String arguments, Path folder, Consumer<String> problems) {
    List<Setting> settings = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    String key = null;
    for (int i = 0; i <= arguments.length(); i++) {
      char c = i < arguments.length() ? arguments.charAt(i) : ',';
      if (c == '\\'
          && i + 1 < arguments.length()
          && (key == null || arguments.charAt(i + 1) == ',')) {
        text.append(arguments.charAt(++i));
      } else if (c == '=' && key == null) {
        key = text.toString();
        text.setLength(0);
      } else if (c != ',') {
        text.append(c);
      } else {
        String rest = text.toString();
        if (key != null) {
          settings.add(new Setting(key, rest, ORIGIN, folder));
        } else if (!rest.isBlank()) {
          problems.accept(
              "\""
                  + Setting.brief(rest)
                  + "\" in "
                  + ORIGIN
                  + " is ignored: expected key=value, with a comma between options and ; between the items of a list");
        }
        key = null;
        text.setLength(0);
      }
    }
    return settings;
  }
}
