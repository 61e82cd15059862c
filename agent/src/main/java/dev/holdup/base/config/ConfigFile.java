package dev.holdup.base.config;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the config file, and reports the lines that the properties format would silently misread.
 */
final class ConfigFile {
  private ConfigFile() {}

  /** The settings in the file that {@code config} names, in their order. */
  static List<Setting> read(Setting config, Consumer<String> problems) {
    Path path;
    String text;
    try {
      path = Values.path(config).toAbsolutePath();
      text = TextFile.read(path);
    } catch (IllegalArgumentException e) {
      problems.accept(config.problem("expected a path; no file is read"));
      return List.of();
    } catch (IOException e) {
      problems.accept(config.problem(e.getMessage() + "; its options are not used"));
      return List.of();
    }
    Lines lines = new Lines();
    try {
      lines.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      problems.accept(
          config.problem(
              "a backslash before u starts a Unicode escape, so write a path's \\ as / or \\\\; that line and those after it are not used"));
    }
    List<Setting> settings = new ArrayList<>();
    for (Map.Entry<String, String> line : lines.inOrder) {
      Setting setting =
          new Setting(
              line.getKey(),
              line.getValue(),
              path.toString(),
              Objects.requireNonNull(path.getParent()));
      String problem = misreading(setting);
      if (problem == null) {
        settings.add(setting);
      } else {
        problems.accept(problem);
      }
    }
    return settings;
  }

  private static @Nullable String misreading(Setting setting) {
    String value = setting.value();
    int equals = value.indexOf('=');
    if (setting.isPerLock() && equals > 0) {
      String rest = value.substring(0, equals).strip();
      int dot = rest.lastIndexOf('.');
      if (dot >= 0 && LockKey.named(rest.substring(dot + 1)) != null) {
        String lock =
            setting.key().substring(LockKey.PREFIX.length()) + ':' + rest.substring(0, dot);
        return "the key "
            + Setting.brief(setting.key())
            + " in "
            + setting.origin()
            + " was cut short at a colon or a space, and is ignored; put \\ before each, as in "
            + Setting.brief(
                LockOptions.line(
                    lock, rest.substring(dot + 1), value.substring(equals + 1).strip()));
      }
    }
    if (Option.named(setting.key()) == Option.CONFIG) {
      return setting.problem("one config file cannot name another; the line is ignored");
    }
    return null;
  }

  /** Records the lines in order and with repeated keys, both of which Properties would lose. */
  @SuppressWarnings("serial")
  private static final class Lines extends Properties {
    final List<Map.Entry<String, String>> inOrder = new ArrayList<>();

    @Override
    public synchronized @Nullable Object put(Object key, Object value) {
      inOrder.add(Map.entry((String) key, (String) value));
      return null;
    }
  }
}
