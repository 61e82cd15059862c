package dev.holdup.base.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Gathers the settings from the config file, the environment, system properties and arguments. */
final class SettingSources {
  private static final String PROPERTY = "holdup.";
  private static final String VARIABLE = "HOLDUP_";
  private static final Path HERE = Path.of("");

  private SettingSources() {}

  /** All settings, weakest first: the file, the environment, system properties, arguments. */
  static List<Setting> read(
      String arguments, Properties system, Map<String, String> env, Consumer<String> problems) {
    List<Setting> settings = environment(env, problems);
    for (String name : new TreeSet<>(system.stringPropertyNames())) {
      if (name.startsWith(PROPERTY)) {
        String key = name.substring(PROPERTY.length());
        settings.add(
            new Setting(key, system.getProperty(name, ""), "-D" + Setting.brief(name), HERE));
      }
    }
    settings.addAll(Arguments.parse(arguments, HERE, problems));
    for (int i = settings.size() - 1; i >= 0; i--) {
      if (Option.named(settings.get(i).key()) == Option.CONFIG) {
        settings.addAll(0, ConfigFile.read(settings.get(i), problems));
        break;
      }
    }
    return settings;
  }

  /**
   * Scripts and Kubernetes services also set variables that begin with HOLDUP_, so an unknown one
   * is a problem only where it looks like a typo. An empty one is how a template says "not set".
   */
  private static List<Setting> environment(Map<String, String> env, Consumer<String> problems) {
    List<Setting> settings = new ArrayList<>();
    for (Map.Entry<String, String> variable : env.entrySet()) {
      String name = variable.getKey();
      if (!name.startsWith(VARIABLE) || variable.getValue().isBlank()) {
        continue;
      }
      String key = name.substring(VARIABLE.length()).replace('_', '-');
      Option nearest = OptionKey.nearest(Option.values(), key);
      if (nearest.editsFrom(key) == 0) {
        settings.add(new Setting(nearest.key(), variable.getValue(), name, HERE));
      } else if (key.startsWith("LOCK-") || key.startsWith("POOL-")) {
        problems.accept(
            Setting.brief(name)
                + " is ignored: a variable cannot spell a lock's name, so put per-lock keys in the config file");
      } else if (nearest.editsFrom(key) <= 2) {
        problems.accept(new Setting(name, "", "the environment", HERE).unknown(nearest.variable()));
      }
    }
    return settings;
  }
}
