package dev.holdup.base.config;

import dev.holdup.base.model.FindingType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Collects the {@code lock.NAME.KEY} settings, weakest first, into options for each lock. */
final class LockSettings {
  private final Map<String, Map<LockKey, List<Setting>>> locks = new LinkedHashMap<>();
  private final Consumer<String> problems;

  LockSettings(Consumer<String> problems) {
    this.problems = problems;
  }

  void add(Setting setting) {
    LockKey key = LockKey.named(setting.lastPart());
    if (key == null || setting.name().isEmpty()) {
      LockKey nearest = OptionKey.nearest(LockKey.values(), setting.lastPart());
      problems.accept(setting.unknown(LockKey.PREFIX, nearest.key()));
      return;
    }
    List<Setting> standing =
        locks
            .computeIfAbsent(setting.name(), name -> new EnumMap<>(LockKey.class))
            .computeIfAbsent(key, unused -> new ArrayList<>());
    standing.removeIf(earlier -> !key.addsUp() || !earlier.origin().equals(setting.origin()));
    standing.add(setting);
  }

  Map<String, LockOptions> build() {
    Map<String, LockOptions> options = new HashMap<>();
    for (Map.Entry<String, Map<LockKey, List<Setting>>> lock : locks.entrySet()) {
      options.put(lock.getKey(), build(lock.getValue()));
    }
    return Map.copyOf(options);
  }

  private LockOptions build(Map<LockKey, List<Setting>> settings) {
    Long limit = null;
    LockOptions.Role role = null;
    Duration leak = null;
    String alias = null;
    List<String> resize = new ArrayList<>();
    Set<FindingType> mute = EnumSet.noneOf(FindingType.class);
    boolean ignore = false;
    for (Map.Entry<LockKey, List<Setting>> entry : settings.entrySet()) {
      for (Setting setting : entry.getValue()) {
        try {
          String value = setting.checkedValue();
          switch (entry.getKey()) {
            case LIMIT -> limit = Values.number(value, 1, Long.MAX_VALUE);
            case ROLE -> role = Values.choice(value, LockOptions.Role.values());
            case LEAK -> leak = Values.duration(value);
            case ALIAS -> alias = alias(value);
            case RESIZE -> resize.addAll(Values.methods(value));
            case MUTE -> mute.addAll(types(value));
            case IGNORE -> ignore = Values.either(value, "true", "false");
          }
        } catch (IllegalArgumentException e) {
          problems.accept(setting.refusal(entry.getKey(), "it is ignored"));
        }
      }
    }
    return new LockOptions(limit, role, leak, alias, List.copyOf(resize), Set.copyOf(mute), ignore);
  }

  /**
   * Refuses "other", the name of the locks past max-locks: duplicate series would fail every
   * scrape.
   */
  private static String alias(String text) {
    Values.require(!text.equals("other"));
    return Values.text(text);
  }

  private static List<FindingType> types(String text) {
    List<FindingType> types = new ArrayList<>();
    for (String item : Values.items(text)) {
      types.add(Values.choice(item, FindingType.values()));
    }
    Values.require(!types.isEmpty());
    return types;
  }
}
